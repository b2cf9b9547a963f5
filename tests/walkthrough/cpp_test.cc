// Compiles and runs the C++ examples of the manual. Each must return OK.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/oprf/oprf.h"
#include "curvesum/service/grpc_service.h"
#include "curvesum/sketch/sketch.h"
#include "grpcpp/grpcpp.h"
#include "gtest/gtest.h"

// What the examples take as given.
struct ManualTest : testing::Test {
  ManualTest() {
    service_->SetKeys({{"2026", {key}}});
    server_ = grpc::ServerBuilder().RegisterService(service_.get()).BuildAndStart();
    channel = server_->InProcessChannel({});
  }

  std::vector<std::string_view> views = {"apple", "pear"};
  std::string received = curvesum::Sketch::Create(1000)->Serialize();
  std::string secret = "a secret scalar";
  std::string thirty_bytes = std::string(30, '\1');
  curvesum::oprf::Key key =
      *curvesum::oprf::Key::Generate(curvesum::Suite(), curvesum::oprf::Mode::kVerifiable);
  std::string public_key = std::string(key.public_key());
  grpc::ServerBuilder builder;
  std::shared_ptr<grpc::Channel> channel;

 private:
  std::unique_ptr<curvesum::service::GrpcService> service_ =
      *curvesum::service::GrpcService::Create();
  std::unique_ptr<grpc::Server> server_;
};

#include "tests/walkthrough/cpp_examples.inc"
