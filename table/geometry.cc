#include "curvesum/table/geometry.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <system_error>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "curvesum/table/json_parts.h"

namespace curvesum::table {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kStartOfPoint("\0\0\0\0\1\1\0\0\0", 9);

template <typename Value>
void AppendBytesOf(Value value, std::string& out) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

bool ReadDouble(std::string_view text, double& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

void AppendCoordinate(double value, std::string& out) {
  if (!std::isfinite(value)) {
    out += std::isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity";
    return;
  }
  const bool plain = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e15);
  std::array<char, 32> text;
  out.append(text.data(),
             std::to_chars(text.begin(), text.end(), value,
                           plain ? std::chars_format::fixed : std::chars_format::scientific)
                 .ptr);
}

std::optional<std::vector<std::string_view>> ItemsOfArray(std::string_view json) {
  if (!absl::ConsumePrefix(&json, "[")) return std::nullopt;
  std::vector<std::string_view> items;
  for (; json != "]"; absl::ConsumePrefix(&json, ",")) items.push_back(TakeJsonValue(json));
  return items;
}

// In the order of WKB's numbers, from 1.
constexpr std::array<std::string_view, 7> kShapes = {
    "Point",           "LineString",   "Polygon",           "MultiPoint",
    "MultiLineString", "MultiPolygon", "GeometryCollection"};
constexpr uint32_t kPolygon = 3;

void AppendShape(uint32_t shape, std::string& out) { AppendBytesOf(shape, out += '\1'); }

// A polygon's rings are laid out as lines are, but only the members of a multiple say their shape.
bool AppendCoordinates(uint32_t shape, std::string_view json, std::string& out) {
  const std::optional<std::vector<std::string_view>> items = ItemsOfArray(json);
  if (!items || (shape == 1 && items->size() != 2)) return false;
  if (shape != 1) AppendBytesOf(static_cast<uint32_t>(items->size()), out);
  return std::ranges::all_of(*items, [&](std::string_view item) {
    if (shape > kPolygon) AppendShape(shape - kPolygon, out);
    if (shape != 1) return AppendCoordinates(shape - (shape > kPolygon ? kPolygon : 1), item, out);
    double value = 0;
    const bool read = ReadDouble(item, value);
    AppendBytesOf(value, out);
    return read;
  });
}

// Takes the member that names an SRID, if it comes next.
std::optional<uint32_t> TakeSrid(std::string_view& json) {
  if (!absl::ConsumePrefix(&json, R"("crs":{"properties":{"name":"urn:ogc:def:crs:)")) return 0;
  if (!absl::ConsumePrefix(&json, "MySQL::") && !absl::ConsumePrefix(&json, "EPSG::"))
    return std::nullopt;
  const std::string_view digits = json.substr(0, json.find('"'));
  json.remove_prefix(digits.size());
  uint32_t srid = 0;
  if (!absl::SimpleAtoi(digits, &srid) || !absl::ConsumePrefix(&json, R"("},"type":"name"},)"))
    return std::nullopt;
  return srid;
}

// The members are sorted by name. Only the outermost object starts with an SRID.
bool AppendGeoJson(std::string_view json, bool outermost, std::string& out) {
  if (!absl::ConsumePrefix(&json, "{")) return false;
  const auto take = [&](std::string_view name) {
    const std::string_view value = absl::ConsumePrefix(&json, name) ? TakeJsonValue(json) : "";
    absl::ConsumePrefix(&json, ",");
    return value;
  };
  const std::string_view coordinates = take(R"("coordinates":)");
  const std::optional<uint32_t> srid = outermost ? TakeSrid(json) : 0;
  if (!srid) return false;
  const std::string_view members = take(R"("geometries":)");
  const std::string_view name =
      absl::StripSuffix(absl::StripPrefix(take(R"("type":)"), "\""), "\"");
  const auto shape = static_cast<uint32_t>(std::ranges::find(kShapes, name) - kShapes.begin() + 1);
  if (json != "}" || shape > kShapes.size()) return false;
  if (outermost) AppendBytesOf(*srid, out);
  AppendShape(shape, out);
  if (shape < kShapes.size()) return members.empty() && AppendCoordinates(shape, coordinates, out);
  const std::optional<std::vector<std::string_view>> items = ItemsOfArray(members);
  if (!items || !coordinates.empty()) return false;
  AppendBytesOf(static_cast<uint32_t>(items->size()), out);
  return std::ranges::all_of(
      *items, [&](std::string_view item) { return AppendGeoJson(item, false, out); });
}

}  // namespace

std::optional<Point> PointInGeometry(std::string_view bytes) {
  Point point;
  if (!absl::ConsumePrefix(&bytes, kStartOfPoint) || bytes.size() != sizeof point)
    return std::nullopt;
  std::memcpy(&point, bytes.data(), sizeof point);
  return point;
}

std::string_view GeometryOf(Point point, std::string& room) {
  AppendBytesOf(point, room = kStartOfPoint);
  return room;
}

std::optional<Point> PointInText(std::string_view text) {
  if (!absl::ConsumePrefix(&text, "(") || !absl::ConsumeSuffix(&text, ")")) return std::nullopt;
  const size_t comma = text.find(',');
  Point point;
  if (comma == std::string_view::npos || !ReadDouble(text.substr(0, comma), point.x) ||
      !ReadDouble(text.substr(comma + 1), point.y))
    return std::nullopt;
  return point;
}

std::string_view TextOf(Point point, std::string& room) {
  AppendCoordinate(point.x, room = "(");
  AppendCoordinate(point.y, room += ',');
  return room += ')';
}

std::optional<std::string_view> GeometryOfGeoJson(std::string_view json, std::string& room) {
  room.clear();
  if (!AppendGeoJson(json, /*outermost=*/true, room)) return std::nullopt;
  return room;
}

}  // namespace curvesum::table
