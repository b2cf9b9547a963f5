#ifndef CURVESUM_SERVICE_CREDENTIALS_H_
#define CURVESUM_SERVICE_CREDENTIALS_H_

#include <memory>

#include "absl/status/statusor.h"
#include "curvesum/service/options.h"
#include "grpcpp/security/server_credentials.h"

namespace curvesum::service {

// Reads and checks the files, since gRPC would only log what is wrong with them, or fail each
// handshake later. Errors name the file, and never quote it.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> LoadCredentials(const TlsFiles& files);

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_CREDENTIALS_H_
