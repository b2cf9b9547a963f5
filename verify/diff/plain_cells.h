#ifndef CURVESUM_VERIFY_DIFF_PLAIN_CELLS_H_
#define CURVESUM_VERIFY_DIFF_PLAIN_CELLS_H_

#include <cstddef>

#include "curvesum/verify/diff/remedy.h"
#include "curvesum/verify/diff/side_reading.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// A spelling does not show that a timestamp had an offset, which a zone leaves alone, or that a
// text stood in quotes, which --null does. This looks for such cells at the start of side number
// `index`, if it is text that can be opened again.
bool MissesItsCells(const Remedy& remedy, size_t index, const Side& side,
                    const SideReading& reading);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_PLAIN_CELLS_H_
