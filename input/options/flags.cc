#include "curvesum/input/options/flags.h"

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "curvesum/base/status.h"
#include "curvesum/record/record_layout.h"

namespace curvesum::input {
namespace {

absl::Status ReadItems(const Flag& flag, std::span<const std::string> words,
                       InputOptions& options) {
  const size_t size = WordsInItem(flag.shape);
  if (words.size() % size != 0 || (words.size() > 1 && !IsList(flag.shape)))
    return absl::InvalidArgumentError("it has the wrong number of values");
  for (size_t i = 0; i < words.size(); i += size)
    CURVESUM_RETURN_IF_ERROR(flag.read(words.subspan(i, size), options));
  return absl::OkStatus();
}

// The pairs of `old` whose columns `more` does not name.
Words PairsForOtherColumns(const Words& old, const Words& more) {
  std::set<std::string> named;
  for (size_t i = 0; i < more.size(); i += 2) named.insert(record::NormalizeName(more[i]));
  Words kept;
  for (size_t i = 0; i < old.size(); i += 2) {
    if (!named.contains(record::NormalizeName(old[i])))
      kept.insert(kept.end(), {old[i], old[i + 1]});
  }
  return kept;
}

}  // namespace

std::string CommandName(std::string_view name, std::string_view prefix) {
  return absl::StrCat("--", prefix, absl::StrReplaceAll(name, {{"_", "-"}}));
}

Flags Flags::OfSide(const Flags& both, const Flags& own) {
  Flags side;
  side.Override(both);
  side.Override(own);
  for (const auto& [flag, words] : side.values_) {
    if (!own.values_.contains(flag)) side.shared_.insert(flag);
  }
  return side;
}

absl::Status Flags::Add(const Flag& flag, const Words& words) {
  InputOptions unused;
  CURVESUM_RETURN_IF_ERROR(ReadItems(flag, words, unused));
  Words& all = values_[&flag];
  if (!IsList(flag.shape)) all.clear();
  all.insert(all.end(), words.begin(), words.end());
  return absl::OkStatus();
}

void Flags::Set(FlagId flag, Words words) {
  values_.erase(flag.row);
  if (!words.empty()) values_[flag.row] = std::move(words);
}

void Flags::EraseIf(const std::function<bool(const Flag&)>& condition) {
  std::erase_if(values_, [&](const auto& value) { return condition(*value.first); });
}

void Flags::Override(const Flags& more) {
  for (const auto& [flag, words] : more.values_) {
    Words all = flag->Is(Flag::kAddsUp) ? (*this)[*flag] : Words();
    if (WordsInItem(flag->shape) == 2) all = PairsForOtherColumns((*this)[*flag], words);
    all.insert(all.end(), words.begin(), words.end());
    Set(*flag, std::move(all));
    shared_.erase(flag);
  }
  shared_.insert(more.shared_.begin(), more.shared_.end());
}

const Words& Flags::operator[](FlagId flag) const {
  static const Words kNone;
  const auto found = values_.find(flag.row);
  return found != values_.end() ? found->second : kNone;
}

bool Flags::is_on(FlagId flag) const {
  if (!has(flag)) return false;
  const std::string& word = (*this)[flag].front();
  uint64_t count = 0;
  if (flag.row->shape == Shape::kCount) return absl::SimpleAtoi(word, &count) && count != 0;
  return flag.row->shape != Shape::kSwitch || word == "true";
}

Format Flags::format() const {
  Format format = Format::kLines;
  if (has("format")) ReadWord((*this)["format"].front(), format).IgnoreError();
  return format;
}

InputOptions Flags::options() const {
  InputOptions options;
  for (const auto& [flag, words] : values_) ReadItems(*flag, words, options).IgnoreError();
  return options;
}

absl::Status Flags::Validate() const {
  const InputOptions all = options();
  for (const Flag& flag : kFlags) {
    if (!flag.is_offered() || !is_on(flag) || flag.AppliesTo(all.format)) continue;
    if (!all.is_table() && flag.group < Flag::Group::kSeveralTables)
      return absl::InvalidArgumentError(
          "the flags for tables need --format csv or another format of tables");
    return absl::InvalidArgumentError(
        absl::StrCat(CommandName(flag), " does not apply to ",
                     all.format == Format::kDatabase ? "a " : "--format ", NameOf(all.format)));
  }
  return ValidateOptions(all);
}

Words SqlFlagsOf(const Flags& flags) {
  Words names;
  for (const FlagId flag : {FlagId("where"), FlagId("expr")}) {
    if (flags.has(flag) || std::ranges::count(flags["made_with"], flag.row->name) != 0)
      names.emplace_back(flag.row->name);
  }
  return names;
}

}  // namespace curvesum::input
