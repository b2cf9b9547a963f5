#include "curvesum/input/engines/mysql/gtid.h"

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "curvesum/input/feed.h"

namespace curvesum::input {

std::optional<LogPosition> ParseGtidSet(std::string_view text) {
  LogPosition position;
  for (const std::string_view set : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    const std::vector<std::string_view> parts =
        absl::StrSplit(absl::StripAsciiWhitespace(set), ':');
    if (parts.size() < 2) return std::nullopt;
    std::string origin(parts[0]);
    for (size_t i = 1; i < parts.size(); ++i) {
      if (parts[i].empty()) return std::nullopt;
      if (!absl::ascii_isdigit(parts[i][0])) {
        origin = absl::StrCat(parts[0], ":", parts[i]);
        continue;
      }
      const std::pair<std::string_view, std::string_view> ends =
          absl::StrSplit(parts[i], absl::MaxSplits('-', 1));
      LogRange& range = position.emplace_back(LogRange{origin});
      if (!absl::SimpleAtoi(ends.first, &range.first) ||
          !absl::SimpleAtoi(ends.second.empty() ? ends.first : ends.second, &range.last))
        return std::nullopt;
    }
  }
  return position;
}

std::optional<LogPosition> ParseMariadbPosition(std::string_view text, bool with_servers) {
  LogPosition position;
  for (const std::string_view gtid : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    const std::vector<std::string_view> parts =
        absl::StrSplit(absl::StripAsciiWhitespace(gtid), '-');
    LogRange range = {absl::StrCat("domain ", parts[0])};
    if (parts.size() != 3 || !absl::SimpleAtoi(parts[2], &range.last)) return std::nullopt;
    position.push_back(std::move(range));
    if (with_servers) position.push_back({absl::StrCat("server ", parts[1])});
  }
  return position;
}

}  // namespace curvesum::input
