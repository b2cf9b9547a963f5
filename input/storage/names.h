// The names that users give to inputs: paths, `-` and URLs.

#ifndef CURVESUM_INPUT_STORAGE_NAMES_H_
#define CURVESUM_INPUT_STORAGE_NAMES_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace curvesum::input {

inline constexpr std::string_view kStandardInput = "-";
inline constexpr std::string_view kBucketScheme = "s3://";

// Whether there is nothing at `path` on this machine, as opposed to something that cannot be read.
bool IsMissing(const std::string& path);

// An existing path wins over a URL.
bool NamesABucket(const std::string& name);

struct BucketAddress {
  // The key is taken as it stands, as the AWS tools do. An error quotes nothing of the URL.
  static absl::StatusOr<BucketAddress> Parse(std::string_view url);

  std::string bucket;
  std::string key;
};

// A name as reports and manifests give it: a URL without anything that may be a password, or only
// its scheme if it cannot be parsed.
std::string WithoutSecrets(std::string_view name);

// What messages call the input of this name, which may be a connection string of any form.
std::string InputName(std::string_view name);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_NAMES_H_
