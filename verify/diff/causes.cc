#include "curvesum/verify/diff/causes.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <compare>
#include <cstdlib>
#include <functional>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "curvesum/base/text.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/type_names.h"
#include "curvesum/verify/diff/side_pair.h"

namespace curvesum::verify {
namespace {

constexpr uint64_t kMostPairs = 1000;
constexpr size_t kLongestCell = 4096;
constexpr size_t kFloatDigits = 10;  // A float32 needs fewer.

constexpr std::array kLikelyTypes = {ValueType::kNumber,    ValueType::kBool, ValueType::kDate,
                                     ValueType::kTimestamp, ValueType::kTime, ValueType::kInterval,
                                     ValueType::kUuid,      ValueType::kJson, ValueType::kHex};

std::optional<std::string> SpellingAs(ValueType type, std::string_view text) {
  std::string room;
  const std::optional<std::string_view> spelling = record::Respelled(type, text, room);
  return spelling ? std::optional<std::string>(*spelling) : std::nullopt;
}

// Of a timestamp in its one spelling, whose whole seconds take this many bytes.
constexpr size_t kWholeBytes = 19;
bool HasPlainYear(std::string_view timestamp) {
  return timestamp.size() >= kWholeBytes && timestamp.find('-') == 4;
}

int64_t SecondsOf(std::string_view timestamp) {
  const auto number = [&](size_t at, size_t digits) {
    int value = 0;
    for (const char digit : timestamp.substr(at, digits)) value = 10 * value + (digit - '0');
    return value;
  };
  const std::chrono::sys_days day = std::chrono::year(number(0, 4)) / number(5, 2) / number(8, 2);
  return ((int64_t{day.time_since_epoch().count()} * 24 + number(11, 2)) * 60 + number(14, 2)) *
             60 +
         number(17, 2);
}

bool IsBetweenZones(int64_t seconds) {
  constexpr int64_t kQuarterHour = 900;
  constexpr int64_t kWidestZones = int64_t{26} * 3600;
  return seconds % kQuarterHour == 0 && std::abs(seconds) <= kWidestZones;
}

bool MeansNull(std::string_view text) {
  constexpr std::array<std::string_view, 9> kWords = {"null", "\\n", "na",     "n/a",   "nan",
                                                      "none", "nil", "(null)", "<null>"};
  return std::ranges::count(kWords, absl::AsciiStrToLower(text)) != 0;
}

}  // namespace

CauseFinder::Cause CauseFinder::CauseOf(std::optional<std::string_view> left,
                                        std::optional<std::string_view> right) {
  if (left.value_or("").size() > kLongestCell || right.value_or("").size() > kLongestCell)
    return {};
  if (!left || !right) {
    const std::string_view text = left ? *left : *right;
    if (text.empty())
      return {"one side has NULL where the other has empty text", "--empty-as-null"};
    if (!MeansNull(text)) return {};
    const std::string_view side = kSideNames[left ? 0 : 1];
    return {absl::StrCat("the ", side, " has the text ", Quoted(text), " for NULL"),
            absl::StrCat("--", side, "-null"), std::string(text)};
  }
  for (const ValueType type : kLikelyTypes) {
    const std::optional<std::string> a = SpellingAs(type, *left);
    const std::optional<std::string> b = SpellingAs(type, *right);
    const std::string name(record::NameOf(type));
    if (a && a == b) return {"the same values are spelled differently", "--type", name};
    if (a && b && type == ValueType::kTimestamp && left->size() > 10 && HasPlainYear(*a) &&
        HasPlainYear(*b)) {
      const int64_t shift = SecondsOf(*b) - SecondsOf(*a);
      if (shift == 0)
        return {
            "they differ by less than a second, so one side may keep fewer digits, which "
            "--truncate or --round can allow for"};
      if (!IsBetweenZones(shift) || a->substr(kWholeBytes) != b->substr(kWholeBytes)) return {};
      return {absl::StrFormat("the right is %d:%02d hours %s, as in another time zone, so export "
                              "both in UTC or with offsets",
                              std::abs(shift) / 3600, std::abs(shift) / 60 % 60,
                              shift > 0 ? "later" : "earlier"),
              "--type", name};
    }
    if (type == ValueType::kHex && (a == right || b == left)) {
      return {"one side has the bytes in hex", a == right ? "--left-type" : "--right-type", name};
    }
  }
  if (SpellingAs(ValueType::kChar, *left) == SpellingAs(ValueType::kChar, *right))
    return {"one side pads the text with spaces", "--type", "char"};
  if (left->size() > kFloatDigits || right->size() > kFloatDigits) {
    const std::optional<std::string> single = SpellingAs(ValueType::kFloat32, *left);
    const bool one_is_it = single == SpellingAs(ValueType::kNumber, *left) ||
                           single == SpellingAs(ValueType::kNumber, *right);
    if (single && one_is_it && single->find('.') != std::string::npos &&
        single == SpellingAs(ValueType::kFloat32, *right)) {
      return {"one side has the nearest float of 32 bits", "--type", "float32"};
    }
  }
  if (absl::StripAsciiWhitespace(*left) == absl::StripAsciiWhitespace(*right))
    return {"only the spaces around the text differ"};
  if (absl::EqualsIgnoreCase(*left, *right)) return {"only the case of letters differs"};
  return {};
}

void CauseFinder::Add(std::string_view left, std::string_view right) {
  if (pairs_ == kMostPairs) return;
  ++pairs_;
  const record::Cells a = record::CellsOf(left);
  const record::Cells b = record::CellsOf(right);
  for (size_t column = 0; column < a.size(); ++column) {
    if (a[column] == b[column]) continue;
    ++causes_[column][CauseOf(a[column], b[column])];
    if (!a[column] || !b[column] || std::max(a[column]->size(), b[column]->size()) > kLongestCell)
      continue;
    for (const ValueType type : kLikelyTypes) {
      if (!SpellingAs(type, *a[column]) || !SpellingAs(type, *b[column]))
        unfit_types_[column].emplace(record::NameOf(type));
    }
  }
}

std::vector<Finding> CauseFinder::Findings(const input::Schema& schema,
                                           bool most_rows_differ) const {
  std::vector<Finding> findings;
  for (const auto& [column, causes] : causes_) {
    Finding& finding = findings.emplace_back(Finding{schema.columns[column].name});
    for (const auto& [cause, count] : causes) finding.pairs += count;
    const auto unexplained = causes.find(Cause());
    if (unexplained != causes.end() && 2 * unexplained->second > finding.pairs) {
      if (most_rows_differ && pairs_ >= 10 && 10 * finding.pairs >= 9 * pairs_ &&
          schema.columns.size() > 1) {
        finding.cause = "its values differ throughout, which may be by design";
        finding.flags = {"--exclude-columns", finding.column};
      }
      continue;
    }
    std::set<std::string> flags_named;
    for (const auto& [cause, count] : causes) {
      // A rare cause is named only if it is about NULL, which a type does not cure.
      const bool typed = cause.flag.ends_with("-type");
      if (cause.what.empty() || ((typed || cause.flag.empty()) && 4 * count < finding.pairs))
        continue;
      if (cause.flag == "--type" && unfit_types_.contains(column) &&
          unfit_types_.at(column).contains(cause.value))
        continue;
      absl::StrAppend(&finding.cause, finding.cause.empty() ? "" : "; ", cause.what);
      if (cause.flag.empty() || !flags_named.insert(cause.flag).second) continue;
      finding.flags.push_back(cause.flag);
      if (!cause.value.empty())
        finding.flags.push_back(typed ? finding.column + "=" + cause.value : cause.value);
    }
  }
  // One pair is no pattern, and advice to hide its difference would be bad advice.
  std::erase_if(findings, [](const Finding& finding) { return finding.pairs < 2; });
  std::ranges::stable_sort(findings, std::greater(), &Finding::pairs);
  return findings;
}

}  // namespace curvesum::verify
