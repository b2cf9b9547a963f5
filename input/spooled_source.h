#ifndef CURVESUM_INPUT_SPOOLED_SOURCE_H_
#define CURVESUM_INPUT_SPOOLED_SOURCE_H_

#include <memory>

#include "curvesum/input/source.h"

namespace curvesum::input {

// Lets a source that can be read only once be read again, from a copy of its elements. A copy of
// more than a few megabytes is kept in a private temporary file.
std::unique_ptr<Source> Spooled(std::unique_ptr<Source> source);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_SPOOLED_SOURCE_H_
