#ifndef CURVESUM_VERIFY_SIDES_SKETCH_SIDE_H_
#define CURVESUM_VERIFY_SIDES_SKETCH_SIDE_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/input/dataset.h"
#include "curvesum/verify/sides/side.h"
#include "curvesum/verify/sides/sketch_file.h"

namespace curvesum::verify {

Side SideOfSketch(std::shared_ptr<const DescribedSketch> sketch);

// What `name` stands for on this machine: a dataset, or a file of sketches, which is known by its
// first bytes. `most_cells` is as for ReadSketches.
absl::StatusOr<Side> FindLocalSide(const std::string& name, input::FindOptions options,
                                   size_t most_cells);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_SKETCH_SIDE_H_
