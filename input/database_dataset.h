#ifndef CURVESUM_INPUT_DATABASE_DATASET_H_
#define CURVESUM_INPUT_DATABASE_DATASET_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/input/dataset.h"

namespace curvesum::input {

absl::StatusOr<std::unique_ptr<Dataset>> ConnectToDatabase(std::string_view url,
                                                           const FindOptions& options);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_DATABASE_DATASET_H_
