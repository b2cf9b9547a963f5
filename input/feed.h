// Where a database stands in the log by which it is replicated.

#ifndef CURVESUM_INPUT_FEED_H_
#define CURVESUM_INPUT_FEED_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace curvesum::input {

// The changes of one origin that have these numbers.
struct LogRange {
  std::string origin;
  uint64_t first = 0;
  uint64_t last = 0;

  friend bool operator==(const LogRange&, const LogRange&) = default;
};

// A set of changes, such as a GTID set, or all up to an LSN. Its ranges do not touch.
using LogPosition = std::vector<LogRange>;

inline bool Covers(const LogPosition& position, const LogPosition& part) {
  return std::ranges::all_of(part, [&](const LogRange& range) {
    return std::ranges::any_of(position, [&](const LogRange& own) {
      return own.origin == range.origin && own.first <= range.first && own.last >= range.last;
    });
  });
}

// A way in which the changes to a table leave a source, or reach a copy.
struct Feed {
  std::string name;  // A copy that follows a source has the same.
  // Of a source, at least the changes that its snapshot sees. Of a copy, at most those.
  LogPosition position = {};
  // A copy also has the changes that both sides report: the copy as received, and the source as
  // confirmed by some copy.
  LogPosition reported = {};

  // The rest are of a source.
  LogPosition flushed = {};         // Those that are on their way.
  uint64_t flush_milliseconds = 0;  // How soon each commit is among those.
  std::string origin = {};          // If it is set, a copy that follows has changes of this origin.
  bool of_statements = false;       // Whether a copy runs the statements, and not takes whole rows.
};

// What a new snapshot is for.
struct Renewal {
  bool of_copy = false;
  bool for_scan = false;  // Or else for a few rows of a table that is open.
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FEED_H_
