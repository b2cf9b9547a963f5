#include "curvesum/verify/job/diff_flags.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/verify/job/tolerance.h"

namespace curvesum::verify {
namespace {

using input::Words;

absl::Status Read(const Words& words, auto& value) { return input::ReadWord(words[0], value); }

template <typename Value>
absl::Status Read(const Words& words, std::optional<Value>& value) {
  return Read(words, value.emplace());
}

absl::Status Read(const Words& words, Words& list) {
  list = words;
  return absl::OkStatus();
}

absl::Status Read(const Words& words, std::vector<std::pair<std::string, std::string>>& pairs) {
  for (size_t i = 0; i < words.size(); i += 2) pairs.emplace_back(words[i], words[i + 1]);
  return absl::OkStatus();
}

template <auto kMember>
absl::Status Into(const Words& words, DiffOptions& options) {
  if constexpr (requires { options.*kMember; }) {
    return Read(words, options.*kMember);
  } else {
    return Read(words, options.ssh.*kMember);
  }
}

absl::Status ReadSuite(const Words& words, DiffOptions& options) {
  CURVESUM_ASSIGN_OR_RETURN(options.suite, Suite::FromName(words[0]));
  return absl::OkStatus();
}

absl::Status ReadThreads(const Words& words, DiffOptions& options) {
  return input::RequireWord(
      absl::SimpleAtoi(words[0], &options.threads.emplace()) && options.threads >= 1,
      "a number from 1 to 2147483647", words[0]);
}

absl::Status ReadSettle(const Words& words, DiffOptions& options) {
  return input::RequireWord(absl::SimpleAtoi(words[0], &options.settle.emplace()) &&
                                options.settle >= 1 && options.settle <= 86400,
                            "a whole number from 1 to 86400", words[0]);
}

// A word that begins with a dash is a flag that was meant to follow the name, or a wish for stdout.
absl::Status ReadScript(const Words& words, DiffOptions& options) {
  options.sql = words[0];
  return input::RequireWord(!words[0].empty() && words[0][0] != '-', "the name of a new file",
                            words[0]);
}

// A number of bytes, or with K, M or G after it of their binary multiples.
absl::Status ReadMemory(const Words& words, DiffOptions& options) {
  const std::string_view value = words[0];
  options.memory.total = input::SizeIn(value).value_or(0);
  return input::RequireWord(options.memory.total >= kLeastMemory, "a size from 1M to 1024G", value);
}

absl::Status ReadTolerances(const Words& words, DiffOptions& options) {
  for (size_t i = 1; i < words.size(); i += 2)
    CURVESUM_RETURN_IF_ERROR(Tolerance::Parse(words[i]).status());
  return Read(words, options.tolerances);
}

// A renamed table has one partner, so a later rename replaces an earlier one of that name.
absl::Status ReadTableRenames(const Words& words, DiffOptions& options) {
  for (size_t i = 0; i < words.size(); i += 2)
    std::erase_if(options.table_renames, [&](const auto& old) { return old.first == words[i]; });
  return Read(words, options.table_renames);
}

namespace diff_table {

using enum input::Shape;
using enum DiffFlag::Scope;

// clang-format off
constexpr DiffFlag kDiffFlags[] = {
    {"key", kNames, Into<&DiffOptions::key>, kColumns, "A,B",
     "Pair changed rows by these columns (default: by the primary key, or by most cells in common)"},
    {"tolerance", kRenames, ReadTolerances, kColumns, "COLUMN=X[%]",
     "Accept rows with one key whose values in this column lie within X; may be repeated"},
    {"rename_table", kRenames, ReadTableRenames, kRun, "OLD=NEW",
     "Compare the table OLD with the other side's NEW; may be repeated"},
    {"schema", kSwitch, Into<&DiffOptions::schema>, kTable, "",
     "Count the notes on sequences, keys, NOT NULL and narrower types as differences"},
    {"as_is", kSwitch, Into<&DiffOptions::as_is>, kTable, "",
     "Apply no type that one side knows to the other"},
    {"live", kSwitch, Into<&DiffOptions::live>, kRun, "",
     "The databases are being written to: read the rows that differ again, until the copy has caught up"},
    {"settle", kCount, ReadSettle, kTable, "SECONDS",
     "With --live, wait up to so long for the rows of a table (default: 60)"},
    {"sql", kText, ReadScript, kRun, "FILE",
     "Write a script that makes the right side, a database, equal to the left"},
    {"limit", kCount, Into<&DiffOptions::limit>, kTable, "N",
     "Show at most N rows (default: 20, or with --json all)"},
    {"json", kSwitch, Into<&DiffOptions::json>, kRun, "",
     "Print one JSON object for each row, and then a summary"},
    {"quiet", kSwitch, Into<&DiffOptions::quiet>, kRun, "",
     "Leave out the tables that are the same"},
    {"max_memory", kText, ReadMemory, kRun, "BYTES",
     "Beyond this, use more passes and temporary files (default: 256M)"},
    {"rsh", kText, Into<&SshOptions::shell>, kRun, "COMMAND", "Use this in place of ssh"},
    {"remote_program", kText, Into<&SshOptions::program>, kRun, "PATH",
     "Where curvesum is on the remote side"},
    {"suite", kText, ReadSuite, kRun, "SUITE",
     "The curve and hash (default: gls254-blake3); `info` lists them"},
    {"domain", kText, Into<&DiffOptions::domain>, kRun, "TEXT", input::FlagNamed("domain")->help},
    {"threads", kCount, ReadThreads, kRun, "N",
     "Use at most N threads (default: the usable cores)"},
};
// clang-format on

}  // namespace diff_table

using diff_table::kDiffFlags;

}  // namespace

std::span<const DiffFlag> AllDiffFlags() { return kDiffFlags; }

const DiffFlag* DiffFlagNamed(std::string_view name) {
  const DiffFlag* const found = std::ranges::find(kDiffFlags, name, &DiffFlag::name);
  return found != std::end(kDiffFlags) ? found : nullptr;
}

absl::Status DiffFlags::Add(const DiffFlag& flag, const Words& more) {
  if (more.empty()) return absl::OkStatus();
  DiffOptions unused;
  CURVESUM_RETURN_IF_ERROR(flag.read(more, unused));
  Words& all = words[&flag];
  if (!IsList(flag.shape)) all.clear();
  all.insert(all.end(), more.begin(), more.end());
  return absl::OkStatus();
}

void DiffFlags::ApplyTo(DiffOptions& options) const {
  for (const auto& [flag, list] : words) {
    if (!list.empty()) flag->read(list, options).IgnoreError();
  }
}

DiffOptions DiffArguments::options() const {
  DiffOptions all = defaults;
  config.ApplyTo(all);
  given.ApplyTo(all);
  return all;
}

input::Flags DiffArguments::FlagsOf(size_t side) const {
  input::Flags flags = config.OfSide(side);
  flags.Override(given.OfSide(side));
  return flags;
}

}  // namespace curvesum::verify
