#include "curvesum/verify/job/formats.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "curvesum/base/status.h"
#include "curvesum/input/file_kinds.h"

namespace curvesum::verify {
namespace {

using input::Flag;
using input::Flags;
using input::Format;
using Kind = input::DatasetInfo::Kind;

// With the format that the operand tells by itself, if it tells one.
Flags WithOwnFormat(const Operand& own) {
  const input::DatasetInfo& info = own.side.info;
  Flags flags = own.flags;
  if (info.is_database()) flags.SetFormat(Format::kDatabase);
  if (info.kind == Kind::kMemory) {  // It is read as the same table in Parquet would be.
    flags.EraseIf([](const Flag& flag) { return !flag.AppliesTo(Format::kParquet); });
    flags.SetFormat(Format::kParquet);
  }
  if (flags.has("format")) return flags;
  if (const std::optional<Format> format = input::FormatOfExtension(info.extension))
    flags.SetFormat(*format);
  if (info.extension != "tsv") return flags;
  if (!flags.has("delimiter")) flags.Set("delimiter", {"\t"});
  // MySQL's client writes a CR in a value as it is, and calls the result tab-separated too.
  flags.Set("one_line_end");
  return flags;
}

absl::Status RequireReadable(const Operand& own) {
  const std::string& refusal = own.side.info.refusal;
  return refusal.empty() || own.flags.has("format") ? absl::OkStatus()
                                                    : absl::InvalidArgumentError(refusal);
}

// The lines of a file of JSON, or of one that we would refuse, were asked for when that was made.
bool FollowsASketchOfLines(const Operand& own, const Operand& other) {
  const input::DatasetInfo& info = own.side.info;
  return other.side.sketch && !other.side.sketch->is_table &&
         (!info.refusal.empty() || info.extension == "json");
}

// With the format that the operand tells, or else takes from the other.
Flags WithEitherFormat(const Operand& own, const Operand& other) {
  Flags flags = FollowsASketchOfLines(own, other) ? own.flags : WithOwnFormat(own);
  const std::optional<StoredSketch>& sketch = other.side.sketch;
  if (flags.has("format") || (sketch && !sketch->flags && !sketch->is_table)) return flags;
  const Flags theirs = sketch ? sketch->flags.value_or(Flags()) : WithOwnFormat(other);
  const Format format = theirs.format();
  if (format == Format::kDatabase || other.side.info.kind == Kind::kMemory ||
      (sketch && !sketch->flags) ||
      (format == Format::kTree && own.side.info.kind != Kind::kFolder)) {
    flags.SetFormat(Format::kCsv);
    return flags;
  }
  flags.SetFormat(format);
  flags.Set("one_line_end", theirs["one_line_end"]);
  // A header shows its own delimiter.
  if (!sketch && !flags.has("delimiter") && flags.is_on("no_header") &&
      !other.flags.has("delimiter"))
    flags.Set("delimiter", theirs["delimiter"]);
  return flags;
}

// A flag that was given to both sides may be meant for one, as --delimiter is for a CSV beside a
// database. So is --null there, which on a side that has real NULLs could hide damage.
// Opposite a table in memory, any flag for text may be given.
void DropFlagsForTheOther(Flags& flags, Format theirs, bool in_memory) {
  flags.EraseIf([&, own = flags.format()](const Flag& flag) {
    return flags.is_shared(flag) &&
           (flag.name == "null"
                ? IsDelimited(theirs) && !IsDelimited(own)
                : flag.AppliesTo(in_memory ? Format::kCsv : theirs) && !flag.AppliesTo(own));
  });
}

// Between two files of JSON, "1" is not 1, except in columns that either has a type or a folder
// for.
void QuoteStrings(Flags& flags, const Operand& own, const Operand& other) {
  input::Words unquoted;
  for (const Operand* each : {&own, &other}) {
    for (const auto& [flag, words] : each->flags.values()) {
      if (flag->shape < input::Shape::kTypes) continue;
      for (size_t i = 0; i < words.size(); i += 2) unquoted.push_back(words[i]);
    }
    std::ranges::copy(each->side.info.partition_columns, std::back_inserter(unquoted));
  }
  flags.Set("quote_strings");
  flags.Set("unquoted_columns", std::move(unquoted));
}

// `given` in place of flags that were stored for another source. This one need not have the columns
// that the other had to rename or leave out. If it has another format, it also takes over none of
// the flags that said how the other's text was laid out.
Flags Inherited(Flags stored, const Flags& given) {
  input::Words may_be_absent = stored["exclude_columns"];
  for (size_t i = 0; i < stored["rename"].size(); i += 2)
    may_be_absent.push_back(stored["rename"][i]);
  stored.Set("may_be_absent", std::move(may_be_absent));
  const bool other_format = given.has("format") && given.format() != stored.format();
  stored.EraseIf([&](const Flag& flag) {
    return flag.group == Flag::Group::kSeveralTables || flag.Is(Flag::kNeverStored) ||
           flag.name == "made_with" ||
           (other_format && (flag.Is(Flag::kLayout) || !flag.AppliesTo(given.format())));
  });
  stored.Override(given);
  return stored;
}

}  // namespace

absl::StatusOr<Flags> ResolveFlags(const Operand& own) {
  CURVESUM_RETURN_IF_ERROR(RequireReadable(own));
  Flags flags = WithOwnFormat(own);
  if (own.table && !flags.has("format"))
    return absl::InvalidArgumentError("this is no table; pass --format, or --exclude-tables");
  CURVESUM_RETURN_IF_ERROR(flags.Validate());
  return flags;
}

absl::StatusOr<Flags> ResolveFlags(const Operand& own, const Operand& other) {
  if (own.side.sketch) return own.flags;
  if (!FollowsASketchOfLines(own, other)) CURVESUM_RETURN_IF_ERROR(RequireReadable(own));
  Flags flags = WithEitherFormat(own, other);
  if (!other.side.sketch) {
    const Format theirs = WithEitherFormat(other, own).format();
    DropFlagsForTheOther(flags, theirs, other.side.info.kind == Kind::kMemory);
    if (flags.format() == Format::kJsonLines && theirs == Format::kJsonLines)
      QuoteStrings(flags, own, other);
  } else if (std::optional<Flags> stored = other.side.sketch->flags;
             stored && own.side.info.kind != Kind::kMemory) {
    // The tab may have come from the name of the sketch's file, and a header shows its own.
    if (!stored->is_on("no_header") && stored->options().delimiter == '\t')
      stored->Set("delimiter", {});
    flags = Inherited(*std::move(stored), flags);
  }
  CURVESUM_RETURN_IF_ERROR(flags.Validate());
  return flags;
}

absl::StatusOr<Flags> InheritFlags(const Operand& own, const Flags& stored) {
  CURVESUM_RETURN_IF_ERROR(RequireReadable(own));
  Flags flags = WithOwnFormat(own);
  // Names do not tell the delimited formats apart.
  if (IsDelimited(stored.format()) && IsDelimited(flags.format())) flags = own.flags;
  if (!flags.has("format") && stored.format() == Format::kDatabase) flags.SetFormat(Format::kCsv);
  return Inherited(stored, flags);
}

std::vector<input::NotCompared> HiddenBySql(const Flags& stored, const Flags& flags) {
  std::vector<input::NotCompared> hidden;
  for (const std::string& name : SqlFlagsOf(stored)) {
    if (name == "where" && !flags.has("where"))
      hidden.push_back({"any", "rows that --where left out of the stored digest", true});
    if (name == "expr" && !flags.has("expr"))
      hidden.push_back({"any", "values that --expr replaced in the stored digest", true});
  }
  return hidden;
}

bool ChangesTheValues(const Flags& stored, const Flags& flags, bool but_renames) {
  for (const auto& [flag, words] : flags.values()) {
    if (but_renames && flag->name == "rename") continue;
    if (!flag->Is(Flag::kShapesValues) || !flags.is_on(*flag)) continue;
    if (std::ranges::count(stored["made_with"], flag->name) != 0) continue;
    const size_t size = WordsInItem(flag->shape);
    for (size_t i = 0; i < words.size(); i += size) {
      if (std::ranges::search(stored[*flag], std::span(words).subspan(i, size)).empty())
        return true;
    }
  }
  return false;
}

}  // namespace curvesum::verify
