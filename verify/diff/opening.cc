#include "curvesum/verify/diff/opening.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/base/name_pairs.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/verify/diff/column_names.h"
#include "curvesum/verify/diff/notes.h"
#include "curvesum/verify/job/formats.h"
#include "curvesum/verify/sides/columns.h"

namespace curvesum::verify {
namespace {

using input::Flags;
using input::Format;
using input::Schema;

absl::StatusOr<Schema> OpenSide(const Operand& own, size_t side, const Flags& flags, int threads) {
  absl::StatusOr<Schema> schema = own.side.summariser->Open(flags, threads);
  if (absl::IsOutOfRange(schema.status()) && flags.has_shared()) {
    schema = absl::InvalidArgumentError(absl::StrCat(
        schema.status().message(), "; if the flag is meant for the other side, write --",
        kSideNames[1 - side], "- before its name"));
  }
  if (!schema.ok()) return At(input::InputName(own.name), schema.status());
  return schema;
}

// A time that a zone has twice is not shifted, so it meets another that is. Two columns of local
// times in one zone are therefore best left as they are. Returns whether there are any.
bool LeaveLocalTimesAlone(const std::array<Schema, 2>& schemas, std::array<Flags, 2>& flags) {
  const auto is_database = [](const Flags& each) { return each.format() == Format::kDatabase; };
  if (!flags[0].has("time_zone") || flags[0]["time_zone"] != flags[1]["time_zone"] ||
      !std::ranges::all_of(flags, is_database))
    return false;
  const auto is_local = [](const input::SourceColumn& column) {
    return column.own_type && column.type() == ValueType::kTimestamp &&
           column.own_type->has_local_times();
  };
  bool any = false;
  for (const input::SourceColumn& left : schemas[0].columns) {
    const input::SourceColumn* right = FindColumn(schemas[1], left.name);
    if (right == nullptr || !is_local(left) || !is_local(*right)) continue;
    any = true;
    for (const auto& [own, column] :
         {std::pair(&flags.front(), &left), std::pair(&flags.back(), right)}) {
      const input::Words& old = (*own)["time_zone"];
      input::Words zones = {column->own_name, "UTC"};
      for (size_t i = 0; i < old.size(); i += 2) {
        if (LooseName(old[i]) != LooseName(column->name) &&
            LooseName(old[i]) != LooseName(column->own_name))
          zones.insert(zones.end(), {old[i], old[i + 1]});
      }
      own->Set("time_zone", std::move(zones));
    }
  }
  return any;
}

void AccountForParts(const Operand& own, const Operand& other, const Schema& schema,
                     DiffResult& result) {
  // Release 0.2 sketched any folder as one table.
  if (other.side.sketch && !own.flags.is_on("one_table") && own.flags.format() != Format::kTree &&
      own.side.info.separate_files && schema.origins.files.size() > 1)
    result.not_compared.push_back({"the", "file that each row is in", true});
  for (input::NotCompared part : schema.not_compared) {
    if (result.table && part.kind == "file") part.name.insert(0, result.table->name + "/");
    result.not_compared.push_back(std::move(part));
  }
}

// For the flags that one side cannot follow.
void AccountForFlags(const std::array<Operand, 2>& given, size_t side, DiffResult& result) {
  const Operand& own = given[side];
  const Operand& other = given[1 - side];
  const auto warn = [&](const auto&... parts) {
    result.warnings.push_back(absl::StrCat(input::InputName(own.name), ": ", parts...));
  };
  if (const std::optional<StoredSketch>& stored = own.side.sketch) {
    if (!stored->flags) return;
    if (ChangesTheValues(*stored->flags, own.flags, other.side.rows != nullptr))
      warn(
          "a sketch keeps the flags that it was made with, so those given here do not apply to it");
    std::ranges::copy(HiddenBySql(*stored->flags, other.flags),
                      std::back_inserter(result.not_compared));
    return;
  }
  for (const std::string& name : SqlFlagsOf(other.flags)) {
    const input::Flag& flag = *input::FlagNamed(name);
    if (other.flags.is_shared(flag) && own.flags.format() != Format::kDatabase)
      warn("it is no database, so it was read without ", CommandName(flag),
           "; if that is meant, write ",
           CommandName(flag, absl::StrCat(kSideNames[1 - side], "-")));
  }
}

absl::Status RequireSoundComparison(const std::array<Schema, 2>& schemas,
                                    const ColumnComparison& columns, bool has_key) {
  if (columns.inexact) {
    return absl::InvalidArgumentError(
        absl::StrCat("column ", Quoted(*columns.inexact),
                     " has types in the two sketches, such as integers and floats, "
                     "which only the data can compare exactly; give one side's data"));
  }
  const auto& [left, right] = schemas;
  if (left.doubtful_header.empty() || right.doubtful_header.empty() ||
      left.doubtful_header == right.doubtful_header || columns.differ() || has_key)
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      "the first rows hold a number, and differ in order or letter case, which counts only if "
      "they are data; pass --no-header if they are, and if they are headers, name a column with "
      "--key or --columns");
}

}  // namespace

absl::StatusOr<std::array<Schema, 2>> OpenSides(const std::array<Operand, 2>& given,
                                                std::array<int, 2> threads, DiffResult& result) {
  std::array<Schema, 2> schemas;
  std::array flags = {given[0].flags, given[1].flags};
  const auto open = [&](size_t side) {
    CURVESUM_ASSIGN_OR_RETURN(schemas[side],
                              OpenSide(given[side], side, flags[side], threads[side]));
    return absl::OkStatus();
  };
  // The second follows the names of the first, and a sketch can follow nothing.
  const size_t first = given[1].side.sketch ? 1 : 0;
  CURVESUM_RETURN_IF_ERROR(open(first));
  flags[1 - first] = FlagsOpposite(given[1 - first], given[first], schemas[first]);
  CURVESUM_RETURN_IF_ERROR(open(1 - first));
  if (!given[first].side.sketch && LeaveLocalTimesAlone(schemas, flags)) {
    for (const size_t side : {0, 1}) CURVESUM_RETURN_IF_ERROR(open(side));
  }

  for (const size_t side : {0, 1}) {
    const Operand& own = given[side];
    result.of_lines |= own.side.rows != nullptr && own.flags.format() == Format::kLines;
    AccountForParts(own, given[1 - side], schemas[side], result);
    AccountForFlags(given, side, result);
    if (own.side.sketch && !own.side.sketch->has_schema)
      schemas[side] = {schemas[1 - side].is_table};
  }
  return schemas;
}

absl::StatusOr<ColumnComparison> CompareSchemas(const std::array<Schema, 2>& schemas,
                                                const DiffOptions& options, DiffResult& result) {
  const std::array has_rows = {!result.sides[0].is_sketch, !result.sides[1].is_sketch};
  CURVESUM_ASSIGN_OR_RETURN(ColumnComparison columns,
                            CompareColumns(schemas, has_rows, !options.as_is));
  CURVESUM_RETURN_IF_ERROR(RequireSoundComparison(schemas, columns, !options.key.empty()));
  result.schema = columns.common;
  ReportPairedColumns(schemas, result);
  CURVESUM_RETURN_IF_ERROR(AddNotes(schemas, options.schema, result));
  for (const size_t side : {0, 1}) {
    result.sides[side].only_columns = columns.only[side];
    result.sides[side].origins = schemas[side].origins;
    for (size_t i = 0; i < columns.adjustments[side].columns.size(); ++i) {
      const input::SourceColumn& column = schemas[side].columns[i];
      if (const auto type = columns.adjustments[side].columns[i].carried_type;
          type && type->type != column.type())
        result.sides[side].carried_types.emplace_back(column.name, type->type);
    }
    if (schemas[side].columns.empty() && !schemas[1 - side].columns.empty() && has_rows[side])
      result.not_compared.push_back({"columns of", result.sides[side].name});
  }
  return columns;
}

}  // namespace curvesum::verify
