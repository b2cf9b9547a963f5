#include "curvesum/input/formats/json/json_splitter.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/buffer.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/formats/json/member_names.h"
#include "curvesum/input/formats/json/object_splitter.h"
#include "curvesum/record/json_spelling.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"
#include "curvesum/table/record_buffer.h"
#include "curvesum/table/spelled_rows.h"

namespace curvesum::input {
namespace {

// What becomes of the members of one name.
enum class Use : uint8_t { kLeftOut, kText, kQuotedText };

struct Members {
  std::span<const std::string> names;
  std::map<std::string, size_t> by_key = {};
  std::vector<Use> uses = {};
};

// Puts the members of one object after another into the cells of a row.
class RowBuilder {
 public:
  RowBuilder(const Members& members, const InputOptions& options)
      : members_(members), options_(options) {}

  absl::StatusOr<table::SpelledRows::Row> Build(std::span<const JsonMember> object) {
    std::ranges::fill(cells_, std::string_view());
    bytes_ = 0;
    ++objects_;
    size_t expected = 0;
    for (const JsonMember& member : object) {
      const size_t position =
          expected < members_.names.size() && members_.names[expected] == member.name
              ? expected
              : Find(member.name);
      if (position == kUnknown && options_.choice.columns.empty()) return TooLate(member.name);
      const Use use = position == kUnknown ? Use::kLeftOut : members_.uses[position];
      if (use != Use::kLeftOut && std::exchange(last_object_[position], objects_) == objects_) {
        return absl::InvalidArgumentError(
            absl::StrCat("two members are named ", Quoted(member.name), ", in some letter case"));
      }
      if (!Put(member, use, position))
        return At("member " + Quoted(member.name),
                  record::NotOfType(ValueType::kJson, member.value));
      expected = position + 1;
    }
    return table::SpelledRows::Row{cells_, bytes_};
  }

 private:
  static constexpr size_t kUnknown = SIZE_MAX;

  static absl::Status TooLate(std::string_view name) {
    return absl::InvalidArgumentError(
        absl::StrCat("the name ", Quoted(name),
                     " first occurs too late for an input that cannot be read again; list the "
                     "columns with --columns"));
  }

  size_t Find(std::string_view name) {
    auto found = found_.find(name);
    if (found == found_.end()) {
      const auto known = members_.by_key.find(KeyOfName(name, options_.choice));
      found = found_.emplace(name, known == members_.by_key.end() ? kUnknown : known->second).first;
    }
    return found->second;
  }

  // Returns false if the value is malformed, even if it is left out.
  bool Put(const JsonMember& member, Use use, size_t cell) {
    std::string_view value = member.value;
    bool respelled = false;
    if (member.is_string) {
      respelled = use == Use::kQuotedText && !StandsForNull(value);
      if (respelled) record::JsonWriter(room_).Value(ValueType::kText, value);
    } else if (const std::string_view number = record::PlainNumber(value); !number.empty()) {
      value = number;
    } else if (value != "true" && value != "false") {
      respelled = value != "null";
      if (respelled && !record::JsonWriter(room_).Parse(value, record::RoomLeftInRow(bytes_)))
        return false;
      if (!respelled || room_ == "null") return true;
    }
    if (use == Use::kLeftOut) return true;
    if (respelled) {
      if (!copies_[cell].Reserve(room_.size())) throw std::bad_alloc();
      value = {copies_[cell].data(), record::Append(room_, copies_[cell].data())};
    }
    cells_[cell] = value;
    bytes_ += value.size();
    return true;
  }

  bool StandsForNull(std::string_view text) const {
    return (options_.empty_as_null && text.empty()) || std::ranges::count(options_.null, text) != 0;
  }

  const Members& members_;
  const InputOptions& options_;
  std::vector<std::string_view> cells_ = std::vector<std::string_view>(members_.names.size());
  size_t bytes_ = 0;
  std::vector<Buffer> copies_ =
      std::vector<Buffer>(members_.names.size());  // Of the cells that the line does not spell.
  uint64_t objects_ = 0;
  std::vector<uint64_t> last_object_ =
      std::vector<uint64_t>(members_.names.size());  // That had each name.
  std::map<std::string, size_t, std::less<>>
      found_;  // The positions of names that came out of order.
  std::string room_;
};

class JsonSplitter final : public ObjectSplitter {
 public:
  JsonSplitter(JsonPlugin* new_parser, const InputOptions& options, const JsonColumns& columns)
      : ObjectSplitter(new_parser, options), columns_(columns.chosen), members_{columns.names} {
    for (size_t i = 0; i < columns.names.size(); ++i)
      members_.by_key.emplace(KeyOfName(columns.names[i], options.choice), i);
    members_.uses.resize(columns.names.size(), Use::kLeftOut);

    for (const table::RuledColumn& column : columns_) {
      if (column.constant) continue;
      const bool quoted = options.quote_strings && !column.type && !column.digits &&
                          std::ranges::count(options.unquoted_columns, column.field.name(),
                                             record::NormalizeName) == 0;
      members_.uses[column.position] = quoted ? Use::kQuotedText : Use::kText;
    }
  }

  SplitResult Split(const Block& block, const Sink& sink) const override {
    table::RecordBuffer records(
        [&](std::span<const std::string_view> batch, std::span<uint64_t> lines) {
          return sink({batch, block.first_line ? lines : std::span<uint64_t>()});
        });
    table::TextRowEncoder encoder(columns_, options().empty_as_null, records);
    RowBuilder builder(members_, options());
    SplitResult result = ForEachObject(
        block, /*values=*/true, [&](std::span<const JsonMember> object, uint64_t line) {
          CURVESUM_ASSIGN_OR_RETURN(const table::SpelledRows::Row row, builder.Build(object));
          if (columns_.empty())
            return absl::InvalidArgumentError(
                "no object has a member, and a record needs at least one column");
          return encoder.Add(row.cells, row.bytes, line);
        });
    const absl::Status& sunk = records.Flush();
    if (!sunk.ok()) return {.status = sunk};  // It wins over a bad line, which came later.
    result.counts = {records.flushed(), encoder.nulls()};
    return result;
  }

 private:
  std::span<const table::RuledColumn> columns_;
  Members members_;
};

}  // namespace

std::unique_ptr<Splitter> NewJsonSplitter(JsonPlugin* new_parser, const InputOptions& options,
                                          const JsonColumns& columns) {
  return std::make_unique<JsonSplitter>(new_parser, options, columns);
}

}  // namespace curvesum::input
