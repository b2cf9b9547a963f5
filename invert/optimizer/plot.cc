#include "curvesum/invert/optimizer/plot.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace curvesum::optimizer {
namespace {

// In pixels.
constexpr double kWidth = 960;
constexpr double kMargin = 16;
constexpr double kHeaderHeight = 84;
constexpr double kRowHeight = 240;
constexpr size_t kMaxColumns = 4;

constexpr std::string_view kInk = "#222222";
constexpr std::string_view kFaintInk = "#666666";
constexpr std::string_view kGrid = "#e4e4e4";

// Okabe and Ito's colours, which stay distinct with any colour vision.
std::string_view ColourOf(const Candidate& candidate) {
  constexpr std::string_view kByHalfBlock[] = {"#cc79a7", "",        "#0072b2", "#009e73",
                                               "#d55e00", "#56b4e9", "#e69f00"};
  return candidate.bytes == 0 ? kInk : kByHalfBlock[candidate.plan.block_bits / 2];
}

struct Point {
  double x;
  double y;
};

class Canvas {
 public:
  // `text` is UTF-8 with no control characters.
  void Text(Point at, std::string_view text, std::string_view anchor = "start", int size = 11,
            std::string_view colour = kFaintInk) {
    // XML has no way to write the last two.
    const std::string escaped = absl::StrReplaceAll(
        text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\uFFFE", "?"}, {"\uFFFF", "?"}});
    Add(R"(<text x="%.1f" y="%.1f" text-anchor="%s" font-size="%d" fill="%s">%s</text>)", at.x,
        at.y, anchor, size, colour, escaped);
  }

  void Line(const std::vector<Point>& points, std::string_view colour, bool dashed = false) {
    std::string path;
    for (const Point& point : points) {
      absl::StrAppendFormat(&path, "%s%.1f,%.1f", path.empty() ? "" : " ", point.x, point.y);
    }
    Add(R"(<polyline points="%s" fill="none" stroke="%s"%s/>)", path, colour,
        dashed ? R"( stroke-dasharray="4 3")" : "");
  }

  void Ring(Point at, std::string_view colour) {
    Add(R"(<circle cx="%.1f" cy="%.1f" r="4.5" fill="none" stroke="%s"/>)", at.x, at.y, colour);
  }

  void Dot(Point at, std::string_view colour) {
    Add(R"(<circle cx="%.1f" cy="%.1f" r="2.6" fill="%s"/>)", at.x, at.y, colour);
  }

  std::string Finish(double height) const {
    return absl::StrFormat(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="%1$.0f" height="%2$.0f" )"
        R"(viewBox="0 0 %1$.0f %2$.0f" font-family="sans-serif">)"
        "\n"
        R"(<rect width="%1$.0f" height="%2$.0f" fill="#ffffff"/>)"
        "\n%3$s</svg>\n",
        kWidth, height, body_);
  }

 private:
  template <class... Args>
  void Add(const absl::FormatSpec<Args...>& format, const Args&... args) {
    absl::StrAppendFormat(&body_, format, args...);
    body_ += '\n';
  }

  std::string body_;
};

// Maps the range of some positive values, widened by the factor `pad`, onto [from, to].
class LogAxis {
 public:
  LogAxis(const std::vector<double>& values, double pad, double from, double to)
      : low_(std::ranges::min(values) / pad),
        high_(std::ranges::max(values) * pad),
        from_(from),
        to_(to) {}

  double low() const { return low_; }
  double high() const { return high_; }
  double Decades() const { return std::log10(high_) - std::log10(low_); }
  double operator()(double value) const {
    return from_ + (to_ - from_) * (std::log10(value) - std::log10(low_)) / Decades();
  }

 private:
  double low_, high_, from_, to_;
};

// Round numbers, as dense as the range allows.
std::vector<double> TimeTicks(const LogAxis& axis) {
  std::vector<double> digits = {1, 1.5, 2, 3, 4, 5, 7};
  if (axis.Decades() > 0.9) digits = {1, 2, 5};
  if (axis.Decades() > 3) digits = {1};
  std::vector<double> ticks;
  for (int power = static_cast<int>(std::floor(std::log10(axis.low())));
       power <= std::log10(axis.high()); ++power) {
    for (const double digit : digits) {
      const double tick = digit * std::pow(10, power);
      if (tick >= axis.low() && tick <= axis.high()) ticks.push_back(tick);
    }
  }
  return ticks;
}

// At most four powers of two, as their exponents.
std::vector<int> MemoryTicks(const LogAxis& axis) {
  const int first = std::max(0, static_cast<int>(std::ceil(std::log2(axis.low()))));
  const int last = static_cast<int>(std::floor(std::log2(axis.high())));
  std::vector<int> ticks;
  for (int power = first; power <= last; power += (last - first) / 4 + 1) ticks.push_back(power);
  return ticks;
}

std::string MemoryLabel(int power) {
  constexpr std::string_view kUnits[] = {"", "K", "M", "G", "T"};
  return absl::StrCat(1 << (power % 10), kUnits[power / 10]);
}

void DrawPanel(const FieldReport& field, Point corner, double width, Canvas& canvas) {
  const double left = corner.x + 42;
  const double right = corner.x + width - 10;
  const double top = corner.y + 24;
  const double bottom = corner.y + kRowHeight - 44;
  // No memory has no place on a logarithmic axis, so it stands apart.
  const double zero = left + 10;

  std::vector<double> sizes;
  std::vector<double> times;
  for (const std::vector<ReportRow>* rows : {&field.rows, &field.full_model}) {
    for (const ReportRow& row : *rows) {
      if (row.candidate.bytes > 0) sizes.push_back(static_cast<double>(row.candidate.bytes));
      times.push_back(row.predicted);
      if (row.measured) times.push_back(row.measured->median);
    }
  }
  if (sizes.empty()) sizes.push_back(1024);
  const LogAxis x(sizes, 1.5, zero + 18, right);
  const LogAxis y(times, 1.25, bottom, top);

  canvas.Text({(left + right) / 2, top - 8}, absl::StrCat("m = ", field.key.m), "middle", 13, kInk);
  for (const double tick : TimeTicks(y)) {
    canvas.Line({{left, y(tick)}, {right, y(tick)}}, kGrid);
    canvas.Text({left - 5, y(tick) + 4}, absl::StrCat(tick), "end");
  }
  canvas.Text({zero, bottom + 15}, "0", "middle");
  for (const int power : MemoryTicks(x)) {
    const double at = x(std::ldexp(1, power));
    canvas.Line({{at, top}, {at, bottom}}, kGrid);
    canvas.Text({at, bottom + 15}, MemoryLabel(power), "middle");
  }
  canvas.Line({{left, top}, {left, bottom}, {right, bottom}}, kFaintInk);
  canvas.Text({(left + right) / 2, bottom + 31}, "bytes of tables", "middle");
  canvas.Text({left - 5, top - 8}, "ns", "end");

  const auto place = [&](const ReportRow& row, double time) {
    const auto bytes = static_cast<double>(row.candidate.bytes);
    return Point{bytes == 0 ? zero : x(bytes), y(time)};
  };
  std::vector<Point> full_model;
  for (const ReportRow& row : field.full_model)
    full_model.push_back(place(row, row.measured ? row.measured->median : row.predicted));
  if (!full_model.empty()) canvas.Line(full_model, kInk);
  std::vector<Point> predicted;
  for (const ReportRow& row : field.rows) predicted.push_back(place(row, row.predicted));
  canvas.Line(predicted, kFaintInk, /*dashed=*/true);
  for (size_t i = 0; i < predicted.size(); ++i) {
    const ReportRow& row = field.rows[i];
    const std::string_view colour = ColourOf(row.candidate);
    canvas.Ring(predicted[i], colour);
    if (row.measured) canvas.Dot({predicted[i].x, y(row.measured->median)}, colour);
  }
}

void DrawHeader(const Report& report, Canvas& canvas) {
  canvas.Text({kMargin, 26}, Heading(report), "start", 15, kInk);
  canvas.Line({{kMargin - 4, 46}, {kMargin + 13, 46}}, kFaintInk, /*dashed=*/true);
  canvas.Ring({kMargin + 5, 46}, kInk);
  canvas.Text({kMargin + 15, 50}, "predicted", "start", 12);
  if (const std::optional<double> error = MedianError(report)) {
    canvas.Dot({kMargin + 95, 46}, kInk);
    canvas.Text({kMargin + 105, 50},
                absl::StrFormat("measured; the median error is %.1f%%", 100 * *error), "start", 12);
  }
  if (!report.fields.front().full_model.empty()) {
    canvas.Line({{kMargin + 340, 46}, {kMargin + 360, 46}}, kInk);
    canvas.Text({kMargin + 365, 50},
                MedianError(report) ? "the full model (CP), measured" : "the full model (CP)",
                "start", 12);
  }
  std::map<int, const Candidate*> kinds;
  for (const FieldReport& field : report.fields) {
    for (const ReportRow& row : field.rows) {
      kinds[row.candidate.bytes == 0 ? -1 : row.candidate.plan.block_bits] = &row.candidate;
    }
  }
  double x = kMargin;
  for (const auto& [order, example] : kinds) {
    canvas.Dot({x + 5, 66}, ColourOf(*example));
    canvas.Text({x + 15, 70}, example->bytes == 0 ? "no tables" : KindLabel(*example), "start", 12,
                ColourOf(*example));
    x += 90;
  }
}

}  // namespace

std::string FrontierSvg(const Report& report) {
  Canvas canvas;
  DrawHeader(report, canvas);
  const size_t columns = std::min(report.fields.size(), kMaxColumns);
  const double width = (kWidth - 2 * kMargin) / static_cast<double>(columns);
  Point corner = {kMargin, kHeaderHeight};
  for (size_t i = 0; i < report.fields.size(); ++i) {
    if (i > 0 && i % columns == 0) corner = {kMargin, corner.y + kRowHeight};
    DrawPanel(report.fields[i], corner, width, canvas);
    corner.x += width;
  }
  return canvas.Finish(corner.y + kRowHeight);
}

}  // namespace curvesum::optimizer
