#include "curvesum/verify/sides/sketch_file.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/json_cursor.h"
#include "curvesum/base/json_text.h"
#include "curvesum/base/status.h"
#include "curvesum/input/options/stored_flags.h"
#include "curvesum/input/storage/unpack.h"
#include "curvesum/verify/sides/columns.h"
#include "curvesum/verify/sides/own_type_json.h"

namespace curvesum::verify {
namespace {

// Even an empty sketch takes about the memory of this many cells.
constexpr size_t kCellsOfADescription = 32;

void ReadNotes(const JsonCursor& notes, DescribedSketch& sketch) {
  if (notes["flags"].present()) sketch.flags = input::ReadStoredFlags(notes);
  input::Schema& schema = sketch.schema.emplace();
  schema.is_table = notes["columns"].present();
  if (!schema.is_table) return;
  if (notes["table"].present())
    sketch.table = {input::ReadBytes(notes["table"]), notes["tables"].LargeCount(),
                    notes["schema"].present() ? input::ReadBytes(notes["schema"]) : ""};
  for (const JsonCursor& column : notes["columns"].Items())
    schema.columns.push_back({input::ReadBytes(column["name"]), std::nullopt,
                              ReadTypeWithDetails(column), schema.columns.size()});
  if (!IsWellFormed(schema)) notes["columns"].Refuse("expected distinct names, in order");
}

// Appends from `stream` until `bytes` has `size` or the stream ends.
absl::Status ReadUpTo(input::ByteStream& stream, size_t size, std::string& bytes) {
  constexpr size_t kStep = size_t{256} << 10;
  while (bytes.size() < size) {
    const size_t had = bytes.size();
    bytes.resize(std::min(size, had + kStep));
    CURVESUM_ASSIGN_OR_RETURN(const size_t got, stream.Read(std::span(bytes).subspan(had)));
    bytes.resize(had + got);
    if (got == 0) break;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<DescribedSketch> DescribedSketch::Parse(std::string_view bytes) {
  CURVESUM_ASSIGN_OR_RETURN(sketch::Contents contents, sketch::Contents::Parse(bytes));
  DescribedSketch sketch = {std::move(contents)};
  if (sketch.contents.notes.empty()) return sketch;
  CURVESUM_RETURN_IF_ERROR(At(
      "the sketch's notes", ParseJson(sketch.contents.notes,
                                      [&](const JsonCursor& notes) { ReadNotes(notes, sketch); })));
  return sketch;
}

absl::StatusOr<std::vector<DescribedSketch>> ReadSketches(input::File* file, size_t most_cells) {
  std::vector<DescribedSketch> sketches;
  CURVESUM_ASSIGN_OR_RETURN(const bool is_sketch,
                            file != nullptr ? StartsLikeASketch(*file) : false);
  if (!is_sketch) return sketches;
  input::PeekStream stream(file->NewStream());
  for (size_t all_cells = 0;;) {
    std::string bytes;
    CURVESUM_RETURN_IF_ERROR(ReadUpTo(stream, sketch::kHeaderBytes, bytes));
    CURVESUM_ASSIGN_OR_RETURN(const sketch::Extent extent, sketch::ReadExtent(bytes));
    all_cells += std::max(extent.cells_in_memory(), kCellsOfADescription);
    if (const size_t needed = std::max(extent.cells, all_cells / 4); needed > most_cells) {
      return absl::ResourceExhaustedError(absl::StrCat(
          sketches.empty() ? "a sketch of this capacity needs" : "these sketches need at least",
          " --max-memory ", MemoryLimits::ForSketch(std::bit_ceil(needed)).total >> 20, "M"));
    }
    bytes.reserve(extent.bytes);  // Pages are touched only as bytes arrive.
    CURVESUM_RETURN_IF_ERROR(ReadUpTo(stream, extent.bytes, bytes));
    CURVESUM_ASSIGN_OR_RETURN(DescribedSketch next, DescribedSketch::Parse(bytes));
    sketches.push_back(std::move(next));

    const auto count = [](const DescribedSketch& sketch) {
      return sketch.table ? sketch.table->tables : 1;
    };
    const uint64_t expected = count(sketches.front());
    if (count(sketches.back()) != expected || expected == 0)
      return absl::DataLossError("its sketches do not belong together");
    CURVESUM_ASSIGN_OR_RETURN(const std::string_view more, stream.Peek(1));
    if (sketches.size() == expected && more.empty()) return sketches;
    if (sketches.size() == expected) return DescribedSketch::Parse(bytes += more).status();
    if (more.empty())
      return absl::DataLossError(absl::StrCat("it is cut short, after ", sketches.size(),
                                              " of its ", expected, " tables"));
  }
}

absl::Status DescribedSketch::Merge(const DescribedSketch& other) {
  const auto identity = [](const std::optional<SketchedTable>& each) {
    return each ? std::pair(each->name, each->tables) : std::pair<std::string, uint64_t>();
  };
  if (identity(table) != identity(other.table)) {
    return absl::InvalidArgumentError(
        "the sketches are of different tables; if a folder is one table, pass --one-table");
  }
  CURVESUM_RETURN_IF_ERROR(sketch::RequireComparable(other.contents.sum, contents.sum));
  if (schema && other.schema) {
    CURVESUM_ASSIGN_OR_RETURN(
        const ColumnComparison columns,
        CompareColumns({*schema, *other.schema}, {false, false}, /*carry_types=*/false));
    if (columns.differ()) return absl::InvalidArgumentError("the sketches have different columns");
  }
  std::vector<input::Flags> parts;  // Of those that have rows.
  for (const DescribedSketch* part : {&std::as_const(*this), &other}) {
    if (part->contents.table.total() != 0) parts.push_back(part->flags.value_or(input::Flags()));
  }
  CURVESUM_RETURN_IF_ERROR(contents.Merge(other.contents));
  if (other.schema && (!schema || schema->columns.size() < other.schema->columns.size())) {
    schema = other.schema;
    flags = other.flags;
    contents.notes = other.contents.notes;
  }
  // The other side of a diff follows these flags, and must not be blurred more than every part was.
  for (const input::FlagId flag :
       std::to_array<input::FlagId>({"round", "truncate", "empty_as_null"})) {
    const auto differs = [&](const input::Flags& part) {
      return !std::ranges::is_permutation(part[flag], (*flags)[flag]);
    };
    if (!flags || !flags->is_on(flag) || std::ranges::none_of(parts, differs)) continue;
    flags->Set(flag, {});
    contents.notes = NotesOf(*schema, flags, table);
  }
  return absl::OkStatus();
}

// A sketch that stands alone has its cells, so that every release reads it.
absl::StatusOr<std::string> DescribedSketch::Serialize() const {
  return contents.Serialize(/*may_list=*/table.has_value());
}

absl::StatusOr<std::string> DescribedSketch::ComparableBytes() const {
  DescribedSketch plain = *this;
  if (plain.flags) plain.flags->Set("narrow");
  if (plain.schema) {
    for (input::SourceColumn& column : plain.schema->columns) {
      if (column.own_type) column.own_type = {column.own_type->type};
    }
    plain.contents.notes = NotesOf(*plain.schema, plain.flags, table);
  }
  return plain.contents.Serialize();
}

absl::StatusOr<bool> StartsLikeASketch(input::File& file) {
  constexpr size_t kPackedBlockBytes = size_t{160} << 10;
  CURVESUM_ASSIGN_OR_RETURN(const std::string_view top, file.Peek(kPackedBlockBytes));
  const std::string_view head = top.substr(0, sketch::kMagic.size());
  const auto unpacked = input::Decompress(std::make_unique<input::MemoryStream>(top));
  if (head != sketch::kMagic && unpacked.ok() &&
      (*unpacked)->Peek(sketch::kMagic.size()).value_or("").starts_with(sketch::kMagic)) {
    return absl::InvalidArgumentError("this is a packed sketch; unpack it first");
  }
  if (head.size() < sketch::kMagic.size()) return !head.empty() && sketch::kMagic.starts_with(head);
  size_t wrong = 0;
  for (size_t i = 0; i < head.size(); ++i) wrong += head[i] != sketch::kMagic[i] ? 1 : 0;
  return wrong <= 1;
}

// The order of a table's columns is left out, since it does not change the data.
std::string NotesOf(const input::Schema& schema, const std::optional<input::Flags>& flags,
                    const std::optional<SketchedTable>& table) {
  Json notes = Json::object();
  if (flags) input::AddStoredFlags(*flags, notes);
  if (!schema.is_table) return JsonLine(notes);
  if (table) notes.update({{"table", JsonBytes(table->name)}, {"tables", table->tables}});
  if (table && !table->schema.empty()) notes["schema"] = JsonBytes(table->schema);
  Json& columns = notes["columns"] = Json::array();
  for (const input::SourceColumn& column : schema.columns) {
    columns.push_back({{"name", JsonBytes(column.name)}});
    AddOwnType(column.own_type, columns.back());
    if (column.own_type) AddTypeDetails(*column.own_type, columns.back());
  }
  return JsonLine(notes);
}

}  // namespace curvesum::verify
