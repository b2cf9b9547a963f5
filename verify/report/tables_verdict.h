#ifndef CURVESUM_VERIFY_REPORT_TABLES_VERDICT_H_
#define CURVESUM_VERIFY_REPORT_TABLES_VERDICT_H_

#include <cstdint>
#include <string>

#include "curvesum/verify/diff/result.h"

namespace curvesum::verify {

// The verdict on a complete list.
std::string AllShown(uint64_t within_tolerance);

// The last lines of the text about many tables.
class TablesVerdict {
 public:
  // Counts a table. The result is empty unless it is the last.
  std::string Add(const DiffResult& result);

 private:
  uint64_t differing_ = 0;
  uint64_t unreadable_ = 0;
  uint64_t undecided_ = 0;
  uint64_t notes_ = 0;  // Those that do not count as differences.
  uint64_t within_tolerance_ = 0;
  bool all_complete_ = true;
  bool one_sided_ = false;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_REPORT_TABLES_VERDICT_H_
