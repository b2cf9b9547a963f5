#ifndef CURVESUM_VERIFY_SIDES_SKETCH_SIDE_H_
#define CURVESUM_VERIFY_SIDES_SKETCH_SIDE_H_

#include <memory>
#include <vector>

#include "curvesum/verify/sides/side.h"
#include "curvesum/verify/sides/sketch_file.h"

namespace curvesum::verify {

std::unique_ptr<Side> SideOfSketch(std::shared_ptr<const DescribedSketch> sketch);

// For the contents of a file, which are one sketch or one for each table of a database.
std::unique_ptr<Side> SideOfSketches(std::vector<DescribedSketch> sketches,
                                     const input::DatabaseOptions& choice);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_SKETCH_SIDE_H_
