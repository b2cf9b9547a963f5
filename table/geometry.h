#ifndef CURVESUM_TABLE_GEOMETRY_H_
#define CURVESUM_TABLE_GEOMETRY_H_

#include <optional>
#include <string>
#include <string_view>

namespace curvesum::table {

// MySQL's geometry is an SRID and then WKB, all in little-endian order. Each result lies in `room`.

struct Point {
  double x = 0;
  double y = 0;
};

// None unless it is a point with no SRID.
std::optional<Point> PointInGeometry(std::string_view bytes);
std::string_view GeometryOf(Point point, std::string& room);

// As PostgreSQL writes it: (3.5,-8).
std::optional<Point> PointInText(std::string_view text);
std::string_view TextOf(Point point, std::string& room);

// From the spelling of the GeoJSON that MySQL writes.
std::optional<std::string_view> GeometryOfGeoJson(std::string_view json, std::string& room);

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_GEOMETRY_H_
