#include "curvesum/verify/diff/remedy_ideas.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/text.h"
#include "curvesum/input/storage/encoding.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"
#include "curvesum/table/carried_type.h"
#include "curvesum/table/time_zone.h"
#include "curvesum/verify/diff/side_pair.h"

namespace curvesum::verify {
namespace {

// Such as 007, +49151 or 12E5. A program that writes a float gives it a point or a signed exponent.
bool MayBeACode(std::string_view text) {
  return table::LooksLikeACode(text, /*integer=*/text.find_first_of(".+-", 1) == text.npos);
}

using enum ValueType;
using CellTexts = std::array<std::string_view, 2>;

// One of each set of rules that many people live by, the most common first.
constexpr std::array kLikelyZones = {
    "Europe/Berlin",     "America/New_York",   "Europe/London",       "America/Los_Angeles",
    "America/Chicago",   "America/Denver",     "Asia/Shanghai",       "Asia/Kolkata",
    "Asia/Tokyo",        "America/Sao_Paulo",  "Australia/Sydney",    "Europe/Helsinki",
    "Europe/Moscow",     "Pacific/Auckland",   "America/Mexico_City", "America/Halifax",
    "America/Anchorage", "America/St_Johns",   "America/Santiago",    "America/Havana",
    "America/Asuncion",  "Australia/Adelaide", "Europe/Istanbul",     "Europe/Lisbon",
    "Asia/Jerusalem",    "Asia/Tehran",        "Asia/Beirut",         "Africa/Cairo",
    "Africa/Casablanca", "Atlantic/Azores"};

constexpr std::array kLikelyEncodings = {
    "windows-1252", "iso-8859-1",   "iso-8859-15",  "windows-1250", "iso-8859-2",   "windows-1251",
    "koi8-r",       "windows-1253", "windows-1254", "windows-1255", "windows-1256", "windows-1257",
    "windows-874",  "cp850",        "cp437",        "cp866",        "macintosh",    "cp932",
    "euc-jp",       "gb18030",      "big5",         "cp949"};

std::optional<std::string> SpellingAs(ValueType type, std::string_view text) {
  std::string room;
  const std::optional<std::string_view> spelling = record::Respelled(type, text, room);
  return spelling ? std::optional<std::string>(*spelling) : std::nullopt;
}

bool AreOneValue(ValueType type, CellTexts cells) {
  const std::optional<std::string> left = SpellingAs(type, cells[0]);
  return left && left == SpellingAs(type, cells[1]);
}

bool MeansNull(std::string_view text) {
  constexpr std::array<std::string_view, 9> kWords = {"null", "\\n", "na",     "n/a",   "nan",
                                                      "none", "nil", "(null)", "<null>"};
  return std::ranges::count(kWords, absl::AsciiStrToLower(text)) != 0;
}

// How many seconds later the right is, if they may be one time in two zones.
std::optional<int64_t> ShiftBetweenZones(CellTexts cells) {
  constexpr int64_t kQuarterHour = 900;
  constexpr int64_t kWidestZones = int64_t{26} * 3600;
  constexpr size_t kDateBytes = 10;
  const auto left = record::ReadTimestamp(cells[0]);
  const auto right = record::ReadTimestamp(cells[1]);
  if (!left || !right || std::max(cells[0].size(), cells[1].size()) <= kDateBytes ||
      record::WithoutTrailing('0', left->fraction) != record::WithoutTrailing('0', right->fraction))
    return std::nullopt;
  const int64_t shift = right->seconds - left->seconds;
  if (shift == 0 || shift % kQuarterHour != 0 || std::abs(shift) > kWidestZones)
    return std::nullopt;
  return shift;
}

class Ideas {
 public:
  Ideas(size_t column, const std::array<SideReading, 2>& readings)
      : column_(column), readings_(readings) {}

  // For two cells that are not NULL.
  void AddFor(CellTexts cells) {
    AddTypes(cells);
    for (const size_t side : {0, 1}) {
      AddEpochs(side, cells);
      AddHex(side, cells);
      if (!IsDelimited(readings_[side].options.format)) continue;
      AddDecimalComma(side, cells);
      AddEncodings(side, cells);
    }
    if (const std::optional<int64_t> shift = ShiftBetweenZones(cells)) AddZones(*shift, cells);
  }

  std::vector<Remedy> Take() && { return std::move(ideas_); }

 private:
  const SideReading::Column& ColumnOf(size_t side) const {
    return readings_[side].columns[column_];
  }

  // Leaves out the types that the columns have been given, and drops an idea that needs others.
  void Add(Remedy idea) {
    idea.column = column_;
    for (const size_t side : {0, 1}) {
      std::optional<ValueType>& type = idea.sides[side].type;
      if (type == ColumnOf(side).source.given_type) type.reset();
      if (type &&
          (ColumnOf(side).source.given_type || ColumnOf(side).shortened || ColumnOf(side).zoned))
        return;
    }
    if (std::ranges::count(ideas_, idea) == 0) ideas_.push_back(std::move(idea));
  }

  // For an idea that gives `side` timestamps. The other side's may have to be respelled too.
  void AddTimestamps(size_t side, Remedy idea) {
    // A type that is given hides the side's own, which then no longer carries across.
    const bool hides_type = idea.sides[side].type || ColumnOf(side).source.type() != kTimestamp;
    if (!hides_type || !ColumnOf(1 - side).carried_type) Add(idea);
    idea.sides[1 - side].type = kTimestamp;
    Add(std::move(idea));
  }

  void AddType(ValueType type, std::string cause) {
    Add({.cause = std::move(cause), .sides = {{{type}, {type}}}});
  }

  void AddTypes(CellTexts cells) {
    const bool is_code = std::ranges::any_of(cells, MayBeACode);
    for (const ValueType type :
         {kNumber, kBool, kDate, kTimestamp, kTime, kInterval, kUuid, kJson, kHex}) {
      if (AreOneValue(type, cells) && ((type != kNumber && type != kJson) || !is_code))
        AddType(type, "the same values are spelled differently");
    }
    if (AreOneValue(kChar, cells)) AddType(kChar, "one side pads the text with spaces");
    constexpr size_t kFloatDigits = 10;  // A float32 needs fewer.
    const std::optional<std::string> single = SpellingAs(kFloat32, cells[0]);
    if (std::max(cells[0].size(), cells[1].size()) > kFloatDigits && AreOneValue(kFloat32, cells) &&
        absl::StrContains(single.value_or(""), '.') &&
        (single == SpellingAs(kNumber, cells[0]) || single == SpellingAs(kNumber, cells[1])))
      AddType(kFloat32, "one side has the nearest float of 32 bits");
  }

  void AddHex(size_t side, CellTexts cells) {
    if (SpellingAs(kHex, cells[side]) != cells[1 - side] || ColumnOf(1 - side).carried_type) return;
    Remedy idea = {.cause = "one side has the bytes in hex"};
    idea.sides[side].type = kHex;
    Add(std::move(idea));
  }

  void AddEpochs(size_t side, CellTexts cells) {
    constexpr std::array<std::pair<ValueType, std::string_view>, 4> kUnits = {
        {{kEpochSeconds, "seconds"},
         {kEpochMilliseconds, "milliseconds"},
         {kEpochMicroseconds, "microseconds"},
         {kEpochNanoseconds, "nanoseconds"}}};
    const std::optional<std::string> time = SpellingAs(kTimestamp, cells[1 - side]);
    for (const auto& [type, unit] : kUnits) {
      if (!time || SpellingAs(type, cells[side]) != time) continue;
      Remedy idea = {.cause = absl::StrCat("the ", kSideNames[side], " has ", unit, " since 1970"),
                     .is_conclusive = true};
      idea.sides[side].type = type;
      AddTimestamps(side, std::move(idea));
    }
  }

  void AddDecimalComma(size_t side, CellTexts cells) {
    if (readings_[side].options.decimal_comma || !absl::StrContains(cells[side], ',') ||
        absl::StrContains(cells[1 - side], ','))
      return;
    Remedy idea = {.cause = absl::StrCat("the ", kSideNames[side], " has a decimal comma"),
                   .is_conclusive = true};
    idea.sides[side].decimal_comma = true;
    if (ColumnOf(side).carried_type) Add(idea);
    idea.sides[0].type = idea.sides[1].type = kNumber;
    Add(std::move(idea));
  }

  // Text that is valid UTF-8 is left alone, or the hint would hide text that was converted twice.
  void AddEncodings(size_t side, CellTexts cells) {
    const auto has_plain_name = [](const SideReading::Column& column) {
      return std::ranges::all_of(column.source.own_name, absl::ascii_isascii);
    };
    if (IsUtf8(cells[side]) || readings_[side].options.encoding ||
        !std::ranges::all_of(readings_[side].columns, has_plain_name))
      return;
    for (const std::string encoding : kLikelyEncodings) {
      if (input::InUtf8(cells[side], encoding).value_or(std::string(cells[side])) !=
          cells[1 - side])
        continue;
      Remedy idea = {.cause = absl::StrCat("the ", kSideNames[side], " is not in UTF-8"),
                     .is_conclusive = true};
      idea.sides[side].encoding = encoding;
      Add(std::move(idea));
    }
  }

  void AddZones(int64_t shift, CellTexts cells) {
    for (const char* const zone : kLikelyZones) {
      for (const size_t side : {0, 1}) AddZone(side, zone, cells);
    }
    for (const size_t side : {0, 1}) {
      const int64_t east = side == 0 ? -shift : shift;
      AddZone(side,
              absl::StrFormat("%c%02d:%02d", east < 0 ? '-' : '+', std::abs(east) / 3600,
                              std::abs(east) / 60 % 60),
              cells);
    }
  }

  void AddZone(size_t side, const std::string& name, CellTexts cells) {
    const input::SourceColumn& column = ColumnOf(side).source;
    if (ColumnOf(side).zoned || column.given_type.value_or(kTimestamp) != kTimestamp ||
        (column.own_type && column.own_type->form == table::OwnType::Form::kInstant))
      return;
    const absl::StatusOr<absl::TimeZone> zone = table::TimeZoneNamed(name);
    std::string room;
    if (!zone.ok() ||
        table::RespelledIn(*zone, cells[side], room) != SpellingAs(kTimestamp, cells[1 - side]))
      return;
    Remedy idea = {.cause =
                       absl::StrCat("the ", kSideNames[side], " has local times, as in ", name)};
    idea.sides[side].zone = name;
    AddTimestamps(side, std::move(idea));
  }

  size_t column_;
  const std::array<SideReading, 2>& readings_;
  std::vector<Remedy> ideas_;
};

void AddCause(std::string_view cause, Remedy& idea) {
  absl::StrAppend(&idea.cause, idea.cause.empty() ? "" : "; ", cause);
}

// Each idea with these texts for NULL on one side. Since --null replaces the usual text, each also
// comes with that.
std::vector<Remedy> WithNulls(std::vector<Remedy> ideas, size_t side,
                              const std::set<std::string_view>& texts,
                              const input::InputOptions& options) {
  if (texts.empty()) return ideas;
  std::vector<Remedy> all;
  for (Remedy& idea : ideas) {
    AddCause(absl::StrCat("the ", kSideNames[side], " has the text ",
                          absl::StrJoin(texts, " or ",
                                        [](std::string* out, auto text) { *out += Quoted(text); }),
                          " for NULL"),
             idea);
    std::vector<std::string>& null = idea.sides[side].null = options.null;
    null.insert(null.end(), texts.begin(), texts.end());
    all.push_back(idea);
    if (const std::optional<std::string> usual = UsualNullText(options)) {
      null.push_back(*usual);
      all.push_back(idea);
    }
  }
  return all;
}

}  // namespace

std::vector<Remedy> RemedyIdeas(size_t column, std::span<const CellPairs* const> pairs,
                                const std::array<SideReading, 2>& readings) {
  constexpr size_t kPairsForIdeas = 3;  // One of them may be damaged.
  Ideas of_values(column, readings);
  size_t values = 0;
  std::array<std::set<std::string_view>, 2> null_texts;
  bool empty_as_null = false;
  for (const CellPairs* const pair : pairs) {
    const table::Cell left = (*pair)[0][column];
    const table::Cell right = (*pair)[1][column];
    if (left && right) {
      if (values++ < kPairsForIdeas) of_values.AddFor({*left, *right});
      continue;
    }
    const std::string_view text = left ? *left : right.value_or("");
    empty_as_null |= text.empty();
    if (MeansNull(text)) null_texts[left ? 0 : 1].insert(text);
  }
  std::vector<Remedy> ideas = std::move(of_values).Take();
  if (empty_as_null || !null_texts[0].empty() || !null_texts[1].empty())
    ideas.insert(ideas.begin(), {column});
  for (Remedy& idea : ideas) {
    idea.empty_as_null = empty_as_null;
    if (empty_as_null) AddCause("one side has NULL where the other has empty text", idea);
  }
  for (const size_t side : {0, 1})
    ideas = WithNulls(std::move(ideas), side, null_texts[side], readings[side].options);
  return ideas;
}

std::string RemarkOn(std::string_view left, std::string_view right) {
  if (const std::optional<int64_t> shift = ShiftBetweenZones({left, right})) {
    return absl::StrFormat("the right is %d:%02d hours %s, as in another time zone",
                           std::abs(*shift) / 3600, std::abs(*shift) / 60 % 60,
                           *shift > 0 ? "later" : "earlier");
  }
  const auto from = record::ReadTimestamp(left);
  const auto to = record::ReadTimestamp(right);
  if (from && to && !AreOneValue(kTimestamp, {left, right}) &&
      (from->seconds == to->seconds ||
       (from->seconds + 1 == to->seconds && from->fraction > to->fraction) ||
       (to->seconds + 1 == from->seconds && to->fraction > from->fraction))) {
    return "they differ by less than a second, so one side may keep fewer digits, which "
           "--truncate, --round or --tolerance can allow for";
  }
  if (AreOneValue(kNumber, {left, right}) && MayBeACode(left) != MayBeACode(right))
    return table::LooksLikeACode(left, false) || table::LooksLikeACode(right, false)
               ? "only one side has leading zeros"
               : "one side may have taken a code, such as +49151 or 12E5, for a number";
  if (absl::StripAsciiWhitespace(left) == absl::StripAsciiWhitespace(right))
    return "only the spaces around the text differ";
  return absl::EqualsIgnoreCase(left, right) ? "only the case of letters differs" : "";
}

}  // namespace curvesum::verify
