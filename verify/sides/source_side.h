#ifndef CURVESUM_VERIFY_SIDES_SOURCE_SIDE_H_
#define CURVESUM_VERIFY_SIDES_SOURCE_SIDE_H_

#include <memory>

#include "curvesum/input/dataset.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// It reads the dataset once for each request. A reading that disagrees with the first is an error.
Side SideOfDataset(std::shared_ptr<input::Dataset> dataset);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_SOURCE_SIDE_H_
