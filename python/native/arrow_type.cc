#include "curvesum/python/native/arrow_type.h"

#include <cstdlib>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "curvesum/hash/internal/spelling.h"
#include "curvesum/python/native/arrow_stream.h"

namespace curvesum::python {
namespace {

using enum Storage;

// A format string, or the start of one if it ends in a colon.
struct Supported {
  std::string_view format;
  std::string_view name;
  Storage storage;
  ValueType value_type;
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
    {"f", "float32", kFloat32, ValueType::kNumber},
    {"g", "float64", kFloat64, ValueType::kNumber},
    {"d:", "decimal", kDecimal, ValueType::kNumber},
    {"tdD", "date", kDateDays, ValueType::kDate},
    {"tdm", "date", kDateMilliseconds, ValueType::kDate},
    {"tss:", "timestamp", kSeconds, ValueType::kTimestamp},
    {"tsm:", "timestamp", kMilliseconds, ValueType::kTimestamp},
    {"tsu:", "timestamp", kMicroseconds, ValueType::kTimestamp},
    {"tsn:", "timestamp", kNanoseconds, ValueType::kTimestamp},
    {"u", "string", kOffsets32, ValueType::kText},
    {"U", "string", kOffsets64, ValueType::kText},
    {"vu", "string", kViews, ValueType::kText},
    {"z", "binary", kOffsets32, ValueType::kHex},
    {"Z", "binary", kOffsets64, ValueType::kHex},
    {"vz", "binary", kViews, ValueType::kHex},
    {"w:", "binary", kFixedBytes, ValueType::kHex},
};

// By the start of the format string.
struct Unsupported {
  std::string_view format;
  std::string_view name;
  std::string_view cast;
};

constexpr std::string_view kToJson = "a string (of JSON, say)";
constexpr Unsupported kUnsupported[] = {
    {"e", "float16", "float32"},      {"tt", "time", "a string"},
    {"tD", "duration", "an integer"}, {"ti", "interval", "a string"},
    {"+l", "list", kToJson},          {"+L", "list", kToJson},
    {"+v", "list", kToJson},          {"+w", "list", kToJson},
    {"+s", "struct", kToJson},        {"+m", "map", kToJson},
    {"+u", "union", "a string"},      {"+r", "run-end encoded", "the type of its values"},
};

const Supported* FindSupported(std::string_view format) {
  for (const Supported& type : kSupported) {
    if (type.format.ends_with(':') ? format.starts_with(type.format) : format == type.format) {
      return &type;
    }
  }
  return nullptr;
}

const Unsupported* FindUnsupported(std::string_view format) {
  for (const Unsupported& type : kUnsupported) {
    if (format.starts_with(type.format)) return &type;
  }
  return nullptr;
}

// An extension gives its storage a meaning that we cannot know: a pandas period is no integer.
std::optional<std::string_view> UnknownExtension(const ArrowSchema& schema) {
  const std::optional<std::string_view> name = FindMetadata(schema, "ARROW:extension:name");
  return name == "arrow.json" ? std::nullopt : name;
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
         std::abs(int64_t{type.scale}) <= internal::kMaxExponent;
}

}  // namespace

std::optional<ArrowType> ArrowType::Of(const ArrowSchema& schema) {
  const std::string_view format = schema.format;
  const Supported* known = FindSupported(format);
  if (known == nullptr || UnknownExtension(schema)) return std::nullopt;
  if (schema.dictionary != nullptr) {
    std::optional<ArrowType> values = Of(*schema.dictionary);
    if (!values || values->indices || known->storage < kInt8 || known->storage > kUint64) {
      return std::nullopt;
    }
    values->indices = known->storage;
    return values;
  }
  ArrowType type = {.storage = known->storage, .value_type = known->value_type};
  const std::string_view parameters = format.substr(known->format.size());
  if (type.storage == kDecimal && !ReadDecimalParameters(parameters, type)) return std::nullopt;
  if (type.storage == kFixedBytes &&
      (!absl::SimpleAtoi(parameters, &type.width) || type.width < 0)) {
    return std::nullopt;
  }
  return type;
}

std::string DescribeType(const ArrowSchema& schema) {
  if (const auto extension = UnknownExtension(schema)) return std::string(*extension);
  if (schema.dictionary != nullptr) return "dictionary of " + DescribeType(*schema.dictionary);
  if (const Supported* type = FindSupported(schema.format)) return std::string(type->name);
  if (const Unsupported* type = FindUnsupported(schema.format)) return std::string(type->name);
  return absl::StrCat("'", schema.format, "'");
}

std::string SuggestCast(const ArrowSchema& schema) {
  if (schema.dictionary != nullptr) return SuggestCast(*schema.dictionary);
  const Unsupported* type = FindUnsupported(schema.format);
  return std::string(type != nullptr ? type->cast : "a string");
}

}  // namespace curvesum::python
