#include "curvesum/verify/config/config.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "curvesum/base/name_pairs.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/options/arguments.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/input/storage/file.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/input/storage/unpack.h"
#include "curvesum/verify/config/toml_tree.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {
namespace {

using input::Shape;
using input::Words;
using Kind = TomlValue::Kind;

constexpr size_t kMostBytes = size_t{1} << 20;

absl::StatusOr<std::string> TextOfFile(const std::string& path) {
  CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<input::File> file, input::File::Open(path));
  CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<input::ByteStream> bytes,
                            input::Unpack(file->NewStream()));
  input::PeekStream stream(std::move(bytes));
  CURVESUM_ASSIGN_OR_RETURN(const std::string_view text, stream.Peek(kMostBytes + 1));
  if (text.size() > kMostBytes)
    return absl::InvalidArgumentError("it is larger than the 1 MiB that a config file may be");
  return absl::StrReplaceAll(text, {{"\r\n", "\n"}});
}

absl::Status AtKey(const TomlValue& value, const absl::Status& status) {
  return status.ok() ? status : AtLine(value.line, At(Quoted(value.key), status));
}

absl::Status Refusal(const TomlValue& value, std::string_view why) {
  return AtKey(value, absl::InvalidArgumentError(why));
}

bool IsWord(const TomlValue& value) {
  return value.kind == Kind::kString || value.kind == Kind::kNumber;
}

// Gives `add` the words of each item of a flag's value.
class ValueReader {
 public:
  ValueReader(Shape shape, std::string_view value_name,
              std::function<absl::Status(const Words&)> add)
      : shape_(shape), value_name_(value_name), add_(std::move(add)) {}

  absl::Status Read(const TomlValue& value) const {
    if (shape_ == Shape::kSwitch) {
      return value.kind == Kind::kBool ? add_({value.text})
                                       : Refusal(value, "expected true or false, with no quotes");
    }
    if (value.kind == Kind::kTable && WordsInItem(shape_) == 2) return ReadPairs(value, "");
    if (value.kind != Kind::kArray || !IsList(shape_)) return ReadArgument(value, shape_);
    // An empty list would mean all of them.
    if (value.items.empty() && (value.key == "columns" || value.key == "tables"))
      return Refusal(value, "the list is empty");
    for (const TomlValue& item : value.items)
      CURVESUM_RETURN_IF_ERROR(
          ReadArgument(item, shape_ == Shape::kNames ? Shape::kTexts : shape_));
    return absl::OkStatus();
  }

 private:
  absl::Status ReadArgument(const TomlValue& value, Shape shape) const {
    if (!IsWord(value)) {
      return Refusal(value, IsList(shape_) ? "expected a string, or a list of strings"
                                           : "expected one string or number");
    }
    const absl::StatusOr<Words> words = WordsOfArgument(shape, value_name_, value.text);
    return AtKey(value, words.ok() ? add_(*words) : words.status());
  }

  // TOML takes the dot of `orders.price` as a table within a table.
  absl::Status ReadPairs(const TomlValue& table, const std::string& prefix) const {
    for (const TomlValue& pair : table.items) {
      if (pair.kind != Kind::kTable && !IsWord(pair))
        return Refusal(pair, "expected one string or number");
      CURVESUM_RETURN_IF_ERROR(pair.kind == Kind::kTable
                                   ? ReadPairs(pair, prefix + pair.key + ".")
                                   : AtKey(pair, add_({prefix + pair.key, pair.text})));
    }
    return absl::OkStatus();
  }

  Shape shape_;
  std::string_view value_name_;
  std::function<absl::Status(const Words&)> add_;
};

// Where in the file a key stands.
struct Place {
  DiffFlags& flags;
  bool in_table = false;
  std::optional<size_t> side = {};
};

absl::Status ReadFlag(const TomlValue& value, Place place) {
  const std::string key = absl::StrReplaceAll(value.key, {{"-", "_"}});
  std::string_view name = key;
  for (size_t side = 0; side < 2 && !place.side; ++side) {
    if (absl::ConsumePrefix(&name, absl::StrCat(kSideNames[side], "_"))) place.side = side;
  }
  constexpr std::string_view kForTheRun = "it is for the whole run, so put it at the top";
  if (const DiffFlag* const flag = DiffFlagNamed(name)) {
    if (place.side) return Refusal(value, "it is for both sides, so it cannot be given to one");
    if (place.in_table && flag->scope == DiffFlag::Scope::kRun) return Refusal(value, kForTheRun);
    const auto add = [&](const Words& words) { return place.flags.Add(*flag, words); };
    return ValueReader(flag->shape, flag->value_name, add).Read(value);
  }
  const input::Flag* const flag = input::FlagNamed(name);
  if (flag == nullptr || !flag->is_offered()) {
    if (name == "source") return Refusal(value, "it belongs under [left] or [right]");
    return Refusal(value,
                   value.kind == Kind::kTable && place.in_table
                       ? R"(there is no such flag; a name with a dot is written [table."a.b"])"
                       : "there is no such flag");
  }
  const bool for_the_connection =
      name == "connections" || name == "max_rate" || name == "lock_timeout";
  if (place.in_table && (flag->chooses_tables() || for_the_connection))
    return Refusal(value, kForTheRun);
  input::Flags& flags = place.side ? place.flags.own[*place.side] : place.flags.shared;
  const auto add = [&](const Words& words) { return flags.Add(*flag, words); };
  return ValueReader(flag->shape, flag->value_name, add).Read(value);
}

// Lists of what to exclude add up, but a table or a column that the command line names must not
// vanish on the file's word.
void YieldToNames(DiffArguments& arguments) {
  const auto yield = [&](DiffFlags& layer, input::FlagId excluding, input::FlagId choosing) {
    Words named = arguments.given.OfSide(0)[choosing];
    std::ranges::copy(arguments.given.own[1][choosing], std::back_inserter(named));
    std::erase_if(named, IsPattern);
    for (input::Flags* flags : {&layer.shared, &layer.own.front(), &layer.own.back()}) {
      Words excluded = (*flags)[excluding];
      std::erase_if(excluded, [&](const std::string& each) {
        return std::ranges::any_of(named, [&](const std::string& name) {
          return LooseName(each) == LooseName(name) || MatchesPattern(each, name);
        });
      });
      flags->Set(excluding, std::move(excluded));
    }
  };
  yield(arguments.config, "exclude_tables", "tables");
  yield(arguments.config, "exclude_columns", "columns");
  for (auto& [name, section] : arguments.sections) yield(section, "exclude_columns", "columns");
}

struct ConfigReader {
  DiffArguments& arguments;
  std::array<Operand, 2>& operands;

  absl::Status ReadSection(const TomlValue& section, const Place& place) const {
    if (section.kind != Kind::kTable) return Refusal(section, "expected a [section]");
    for (const TomlValue& value : section.items) CURVESUM_RETURN_IF_ERROR(ReadKey(value, place));
    return absl::OkStatus();
  }

  absl::Status ReadKey(const TomlValue& value, const Place& place) const {
    for (size_t side = 0; side < 2 && !place.side; ++side) {
      if (value.key == kSideNames[side])
        return ReadSection(value, {place.flags, place.in_table, side});
    }
    if (place.in_table) return ReadFlag(value, place);
    if (value.key == "source" && place.side) {
      if (value.kind != Kind::kString) return Refusal(value, "expected one string");
      if (operands[*place.side].name.empty()) operands[*place.side].name = value.text;
      return absl::OkStatus();
    }
    if (value.key != "table" || place.side) return ReadFlag(value, place);
    if (value.kind != Kind::kTable) return Refusal(value, "expected [table.NAME] sections");
    for (const TomlValue& table : value.items) {
      DiffFlags& section = arguments.sections[table.key];
      section.place = absl::StrCat(arguments.config.place, ": line ", table.line,
                                   ": the section for ", Quoted(table.key));
      CURVESUM_RETURN_IF_ERROR(ReadSection(table, {section, true}));
    }
    return absl::OkStatus();
  }

  absl::Status Read(const std::string& path) const {
    CURVESUM_ASSIGN_OR_RETURN(const std::string text, TextOfFile(path));
    CURVESUM_ASSIGN_OR_RETURN(const TomlValue top, ParseToml(text));
    CURVESUM_RETURN_IF_ERROR(ReadSection(top, {arguments.config}));
    YieldToNames(arguments);
    for (const size_t side : {0, 1}) {
      if (!operands[side].name.empty()) continue;
      return absl::InvalidArgumentError(absl::StrCat("it has no source under [", kSideNames[side],
                                                     "], and none was given beside it"));
    }
    return absl::OkStatus();
  }
};

}  // namespace

absl::Status ReadConfig(const std::string& path, DiffArguments& arguments,
                        std::array<Operand, 2>& operands) {
  arguments.config.place = input::InputName(path);
  return At(arguments.config.place, ConfigReader{arguments, operands}.Read(path));
}

}  // namespace curvesum::verify
