#include "curvesum/table/arrow/type.h"

#include <cstdlib>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "curvesum/base/text.h"
#include "curvesum/record/json_writer.h"
#include "curvesum/record/spelling.h"

namespace curvesum::table {
namespace {

using enum Storage;

// A format string, or the start of one if it ends in a colon.
struct Supported {
  std::string_view format;
  std::string_view name;
  Storage storage;
  ValueType value_type;
  int scale = 0;
};

// A timestamp counts from 1970 in UTC whatever zone follows the colon.
constexpr Supported kSupported[] = {
    {"n", "null", kNull, ValueType::kText},
    {"b", "bool", kBool, ValueType::kBool},
    {"c", "int8", kInt8, ValueType::kNumber},
    {"s", "int16", kInt16, ValueType::kNumber},
    {"i", "int32", kInt32, ValueType::kNumber},
    {"l", "int64", kInt64, ValueType::kNumber},
    {"C", "uint8", kUint8, ValueType::kNumber},
    {"S", "uint16", kUint16, ValueType::kNumber},
    {"I", "uint32", kUint32, ValueType::kNumber},
    {"L", "uint64", kUint64, ValueType::kNumber},
    {"e", "float16", kFloat16, ValueType::kNumber},
    {"f", "float32", kFloat32, ValueType::kNumber},
    {"g", "float64", kFloat64, ValueType::kNumber},
    {"d:", "decimal", kDecimal, ValueType::kNumber},
    {"tdD", "date", kDateDays, ValueType::kDate},
    {"tdm", "date", kDateMilliseconds, ValueType::kDate},
    {"tss:", "timestamp", kSeconds, ValueType::kTimestamp},
    {"tsm:", "timestamp", kMilliseconds, ValueType::kTimestamp},
    {"tsu:", "timestamp", kMicroseconds, ValueType::kTimestamp},
    {"tsn:", "timestamp", kNanoseconds, ValueType::kTimestamp},
    {"tts", "time", kTime32, ValueType::kTime},
    {"ttm", "time", kTime32, ValueType::kTime, 3},
    {"ttu", "time", kTime64, ValueType::kTime, 6},
    {"ttn", "time", kTime64, ValueType::kTime, 9},
    {"tDs", "duration", kTime64, ValueType::kTime},
    {"tDm", "duration", kTime64, ValueType::kTime, 3},
    {"tDu", "duration", kTime64, ValueType::kTime, 6},
    {"tDn", "duration", kTime64, ValueType::kTime, 9},
    {"tiM", "interval", kMonths, ValueType::kInterval},
    {"tiD", "interval", kDayTime, ValueType::kInterval},
    {"tin", "interval", kMonthDayNano, ValueType::kInterval},
    {"+l", "list", kList32, ValueType::kJson},
    {"+L", "list", kList64, ValueType::kJson},
    {"+vl", "list", kListViews32, ValueType::kJson},
    {"+vL", "list", kListViews64, ValueType::kJson},
    {"+w:", "list", kFixedList, ValueType::kJson},
    {"+m", "map", kMap, ValueType::kJson},
    {"+s", "struct", kStruct, ValueType::kJson},
    {"u", "string", kOffsets32, ValueType::kText},
    {"U", "string", kOffsets64, ValueType::kText},
    {"vu", "string", kViews, ValueType::kText},
    {"z", "binary", kOffsets32, ValueType::kHex},
    {"Z", "binary", kOffsets64, ValueType::kHex},
    {"vz", "binary", kViews, ValueType::kHex},
    {"w:", "binary", kFixedBytes, ValueType::kHex},
};

// An extension gives its storage a meaning. Any other stays unknown: a pandas period is no integer.
struct Extension {
  std::string_view name;
  std::string_view format;  // Of its storage, or empty for any that holds bytes.
  std::optional<Storage> storage;
  ValueType value_type;
};

constexpr Extension kExtensions[] = {
    {"arrow.json", "", std::nullopt, ValueType::kJson},
    {"arrow.uuid", "w:16", kUuid, ValueType::kUuid},
    {"arrow.bool8", "c", kBool8, ValueType::kBool},
    {"geoarrow.wkb", "", std::nullopt, ValueType::kHex},
    {"ogc.wkb", "", std::nullopt, ValueType::kHex},
    {kParquetTimestampExtension, "w:12", kParquetTimestamp, ValueType::kTimestamp},
    {kParquetIntervalExtension, "w:12", kParquetInterval, ValueType::kInterval},
};

// Spelling a value recurses, and must fit in a small stack.
constexpr int kMaxDepth = 64;

const Supported* FindSupported(std::string_view format) {
  for (const Supported& type : kSupported) {
    if (type.format.ends_with(':') ? format.starts_with(type.format) : format == type.format) {
      return &type;
    }
  }
  return nullptr;
}

int32_t TakeCount(const char*& at) {
  int32_t count = 0;
  std::memcpy(&count, at, sizeof count);
  at += sizeof count;
  return count;
}

std::string_view TakeBytes(const char*& at) {
  const auto size = static_cast<size_t>(TakeCount(at));
  return {std::exchange(at, at + size), size};
}

std::optional<std::string_view> ExtensionOf(const ArrowSchema& schema) {
  return FindMetadata(schema, kExtensionKey);
}

bool ApplyExtension(const ArrowSchema& schema, ArrowType& type) {
  const std::optional<std::string_view> name = ExtensionOf(schema);
  if (!name) return true;
  for (const Extension& known : kExtensions) {
    if (known.name != name) continue;
    if (known.format.empty() ? !type.holds_bytes() : known.format != schema.format) return false;
    type.storage = known.storage.value_or(type.storage);
    type.value_type = known.value_type;
    return true;
  }
  return false;
}

// "precision,scale" or "precision,scale,bits".
bool ReadDecimalParameters(std::string_view text, ArrowType& type) {
  const std::vector<std::string_view> parts = absl::StrSplit(text, ',');
  int bits = 128;
  if (parts.size() < 2 || parts.size() > 3 || !absl::SimpleAtoi(parts[1], &type.scale) ||
      (parts.size() == 3 && !absl::SimpleAtoi(parts[2], &bits))) {
    return false;
  }
  type.width = bits / 8;
  return (bits == 32 || bits == 64 || bits == 128 || bits == 256) &&
         std::abs(int64_t{type.scale}) <= record::kMaxExponent;
}

bool IsRunEndEncoded(const ArrowSchema& schema) {
  return std::string_view(schema.format) == "+r" && schema.n_children == 2;
}

std::optional<ArrowType> TypeOf(const ArrowSchema& schema, int depth);

std::optional<ArrowType> IndexedType(const ArrowSchema& schema, int depth) {
  const bool runs = schema.dictionary == nullptr;
  const Supported* index = FindSupported(runs ? schema.children[0]->format : schema.format);
  std::optional<ArrowType> values =
      TypeOf(runs ? *schema.children[1] : *schema.dictionary, depth + 1);
  if (!values || values->indices || index == nullptr || index->storage < kInt8 ||
      index->storage > kUint64 || ExtensionOf(schema)) {
    return std::nullopt;
  }
  values->indices = index->storage;
  values->runs = runs;
  return values;
}

std::vector<ArrowType::Member> SortedMembers(const std::vector<std::string>& names) {
  std::vector<ArrowType::Member> members;
  std::string room;
  for (const std::string& name : names) {
    record::JsonWriter json(room);
    json.Value(ValueType::kText, name);
    members.push_back({members.size(), std::string(json.spelling())});
  }
  std::ranges::stable_sort(members, {}, [&](const ArrowType::Member& member) -> std::string_view {
    return names[member.child];
  });
  return members;
}

bool ReadChildren(const ArrowSchema& schema, int depth, ArrowType& type) {
  for (const ArrowSchema* child : std::span(schema.children, schema.n_children)) {
    std::optional<ArrowType> known = TypeOf(*child, depth + 1);
    if (!known) return false;
    if (type.storage == kStruct && child->name != nullptr) known->name = child->name;
    type.children.push_back(*std::move(known));
  }
  if (type.storage == kStruct) type.sorted_members = SortedMembers(ColumnNames(schema));
  if (type.storage == kStruct) return true;
  if (type.children.size() != 1) return false;
  const ArrowType& item = type.children[0];
  return type.storage != kMap ||
         (item.storage == kStruct && !item.indices && item.children.size() == 2);
}

std::optional<ArrowType> TypeOf(const ArrowSchema& schema, int depth) {
  if (depth > kMaxDepth) return std::nullopt;
  if (schema.dictionary != nullptr || IsRunEndEncoded(schema)) return IndexedType(schema, depth);
  const std::string_view format = schema.format;
  const Supported* known = FindSupported(format);
  if (known == nullptr) return std::nullopt;
  ArrowType type = {
      .storage = known->storage, .value_type = known->value_type, .scale = known->scale};
  const std::string_view parameters = format.substr(known->format.size());
  type.instant = type.value_type == ValueType::kTimestamp && !parameters.empty();
  if (type.storage == kDecimal && !ReadDecimalParameters(parameters, type)) return std::nullopt;
  if ((type.storage == kFixedBytes || type.storage == kFixedList) &&
      (!absl::SimpleAtoi(parameters, &type.width) || type.width < 0)) {
    return std::nullopt;
  }
  if (type.is_nested() && !ReadChildren(schema, depth, type)) return std::nullopt;
  return ApplyExtension(schema, type) ? std::optional(std::move(type)) : std::nullopt;
}

std::string Describe(const ArrowSchema& schema, int depth) {
  constexpr int kShownDepth = 4;
  if (const auto extension = ExtensionOf(schema)) return std::string(Head(*extension, 100));
  if (depth == kShownDepth) return "...";
  if (schema.dictionary != nullptr)
    return "dictionary of " + Describe(*schema.dictionary, depth + 1);
  if (IsRunEndEncoded(schema)) return "runs of " + Describe(*schema.children[1], depth + 1);
  const Supported* type = FindSupported(schema.format);
  if (type == nullptr)
    return std::string_view(schema.format).starts_with("+u") ? "union" : Quoted(schema.format);
  for (const ArrowSchema* child : std::span(schema.children, schema.n_children)) {
    if (!TypeOf(*child, depth + 1))
      return absl::StrCat(type->name, " of ", Describe(*child, depth + 1));
  }
  return std::string(type->name);
}

}  // namespace

std::optional<ArrowType> ArrowType::Of(const ArrowSchema& schema) { return TypeOf(schema, 0); }

OwnType ArrowType::own_type() const {
  const ArrowType* item = this;
  while (item->storage >= kList32 && item->storage <= kFixedList) item = item->children.data();
  OwnType own = {value_type, item->is_integer()};
  if (item->storage == kFloat16 || item->storage == kFloat32) own.float_bits = 32;
  if (item->storage == kFloat64) own.float_bits = 64;
  if (instant || storage == kParquetTimestamp) own.form = OwnType::Form::kInstant;
  if (is_nested()) own.form = OwnType::Form::kList;
  if (storage == kStruct) own.form = OwnType::Form::kStruct;
  if (storage == kMap) own.form = OwnType::Form::kMap;
  own.name = name;
  for (const ArrowType& child : storage == kMap ? children[0].children : children)
    own.parts.push_back(child.own_type());
  return own;
}

std::string DescribeType(const ArrowSchema& schema) { return Describe(schema, 0); }

std::optional<std::string_view> FindMetadata(const ArrowSchema& schema, std::string_view key) {
  const char* at = schema.metadata;
  for (int32_t pairs = at != nullptr ? TakeCount(at) : 0; pairs > 0; --pairs) {
    const bool found = TakeBytes(at) == key;
    const std::string_view value = TakeBytes(at);
    if (found) return value;
  }
  return std::nullopt;
}

std::vector<std::string> ColumnNames(const ArrowSchema& schema) {
  std::vector<std::string> names;
  for (const ArrowSchema* child : std::span(schema.children, schema.n_children))
    names.emplace_back(child->name != nullptr ? child->name : "");
  return names;
}

}  // namespace curvesum::table
