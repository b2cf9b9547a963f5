#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/capi/errors.h"
#include "curvesum/capi/inputs.h"
#include "curvesum/capi/outputs.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/type_names.h"

namespace curvesum::capi {
namespace {

absl::StatusOr<std::vector<ValueType>> TypesOf(curvesum_batch types, size_t columns) {
  CURVESUM_ASSIGN_OR_RETURN(const auto names, ViewsOf(types, "types"));
  if (!names.empty() && names.size() != columns) {
    return absl::InvalidArgumentError(
        absl::StrCat("there are ", names.size(), " types for ", columns, " columns"));
  }
  std::vector<ValueType> result(columns, ValueType::kText);
  for (size_t i = 0; i < names.size(); ++i) {
    const absl::StatusOr<ValueType> type = record::TypeNamed(names[i]);
    if (!type.ok()) return At(absl::StrCat("types[", i, "]"), type.status());
    result[i] = *type;
  }
  return result;
}

class RecordList {
 public:
  RecordList(std::vector<record::FieldWriter> fields, std::vector<ValueType> types)
      : fields_(std::move(fields)), types_(std::move(types)) {}

  // `nulls` may be null.
  absl::Status Add(Views cells, const bool* nulls) {
    for (const record::FieldWriter& field : fields_) {
      const size_t i = field.column();
      std::optional<std::string_view> value;
      if (nulls == nullptr || !nulls[i]) {
        value = types_[i] == ValueType::kText ? cells[i]
                                              : record::Respelled(types_[i], cells[i], room_);
        if (!value) {
          return At(absl::StrCat("row ", starts_.size(), ", column ", Quoted(field.name())),
                    record::NotOfType(types_[i], cells[i]));
        }
      }
      field.AppendTo(bytes_, value);
    }
    starts_.push_back(bytes_.size());
    return absl::OkStatus();
  }

  curvesum_batch Copy() const {
    return NewBatch(starts_.size() - 1, [&](size_t i) {
      return std::string_view(bytes_).substr(starts_[i], starts_[i + 1] - starts_[i]);
    });
  }

 private:
  std::vector<record::FieldWriter> fields_;
  std::vector<ValueType> types_;
  std::string bytes_;
  std::vector<size_t> starts_ = {0};  // Of each record, and of the next.
  std::string room_;
};

}  // namespace

extern "C" curvesum_code curvesum_encode_records(curvesum_batch names, curvesum_batch types,
                                                 curvesum_batch cells, const bool* nulls,
                                                 curvesum_batch* records, curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_REQUIRE(records);
    CURVESUM_ASSIGN_OR_RETURN(const auto header, ViewsOf(names, "names"));
    CURVESUM_ASSIGN_OR_RETURN(
        auto fields, record::LayOutRecord(std::vector<std::string>(header.begin(), header.end())));
    CURVESUM_ASSIGN_OR_RETURN(auto column_types, TypesOf(types, names.count));
    CURVESUM_RETURN_IF_ERROR(CheckBatch(cells, "cells"));
    if (cells.count % names.count != 0) {
      return absl::InvalidArgumentError(
          absl::StrCat(cells.count, " cells do not fill rows of ", names.count, " columns"));
    }
    RecordList list(std::move(fields), std::move(column_types));
    BatchReader reader(cells);
    std::vector<std::string_view> row;
    for (size_t at = 0; !reader.done(); at += names.count) {
      CURVESUM_RETURN_IF_ERROR(
          list.Add(reader.Next(names.count, row), nulls == nullptr ? nullptr : nulls + at));
    }
    *records = list.Copy();
    return absl::OkStatus();
  });
}

}  // namespace curvesum::capi
