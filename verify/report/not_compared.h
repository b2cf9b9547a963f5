// How reports account for what was neither compared nor left out by a flag.

#ifndef CURVESUM_VERIFY_REPORT_NOT_COMPARED_H_
#define CURVESUM_VERIFY_REPORT_NOT_COMPARED_H_

#include <span>
#include <string>
#include <vector>

#include "curvesum/input/source.h"

namespace curvesum::verify {

// One sentence that names them, or nothing if there are none. A long list is cut short.
std::string NotComparedLine(std::span<const input::NotCompared> parts);

// Their names, sorted and each once, as JSON gives them.
std::vector<std::string> NamesOf(std::span<const input::NotCompared> parts);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_REPORT_NOT_COMPARED_H_
