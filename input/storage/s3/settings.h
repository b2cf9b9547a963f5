// What the AWS tools' variables and files say about reaching a store.

#ifndef CURVESUM_INPUT_STORAGE_S3_SETTINGS_H_
#define CURVESUM_INPUT_STORAGE_S3_SETTINGS_H_

#include <string>

#include "absl/status/statusor.h"
#include "arrow/filesystem/s3fs.h"

namespace curvesum::input {

struct S3Settings {
  arrow::fs::S3Options options;
  std::string endpoint = {};  // As the user gave it. It is empty for AWS itself.
  int attempts = 7;           // For each request.

  bool is_anonymous() const {
    return options.credentials_kind == arrow::fs::S3CredentialsKind::Anonymous;
  }
};

// Requires that the library is initialised. It may ask a service for credentials.
absl::StatusOr<S3Settings> ReadS3Settings();

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_S3_SETTINGS_H_
