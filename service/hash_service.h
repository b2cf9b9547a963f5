#ifndef CURVESUM_SERVICE_HASH_SERVICE_H_
#define CURVESUM_SERVICE_HASH_SERVICE_H_

#include <memory>

#include "curvesum/service/call.h"
#include "grpcpp/impl/service_type.h"

namespace curvesum::service {

// curvesum.v1.CurveHashService. `resources` must outlive the server that it is registered with.
std::unique_ptr<grpc::Service> NewHashService(Resources& resources);

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_HASH_SERVICE_H_
