#ifndef CURVESUM_INPUT_STORAGE_BUCKET_STORAGE_H_
#define CURVESUM_INPUT_STORAGE_BUCKET_STORAGE_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/input/storage/storage.h"

namespace curvesum::input {

// Storage::Of for `s3://bucket/key`.
absl::StatusOr<std::shared_ptr<Storage>> OpenBucketStorage(const std::string& url,
                                                           Control* control);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_BUCKET_STORAGE_H_
