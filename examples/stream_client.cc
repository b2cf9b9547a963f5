// Streams the lines of standard input to a server, and prints their digest. A line is all
// the bytes before an LF, as with `curvesum digest --raw`.
//
//   seq 1000 | ./bazelw run //examples:stream_client -- 127.0.0.1:50051

#include <cstdint>
#include <iostream>
#include <string>

#include "curvesum/proto/curvesum.grpc.pb.h"
#include "grpcpp/create_channel.h"

int main(int argc, char** argv) {
  constexpr size_t kBytesPerRequest = size_t{1} << 20;
  constexpr int kLinesPerRequest = 50'000;
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    std::cerr << "usage: stream_client [HOST:PORT] < LINES\n";
    return 2;
  }
  std::ios::sync_with_stdio(false);

  const auto stub = curvesum::v1::CurveHashService::NewStub(grpc::CreateChannel(
      argc > 1 ? argv[1] : "127.0.0.1:50051", grpc::InsecureChannelCredentials()));
  grpc::ClientContext context;
  curvesum::v1::HashMultisetResponse response;
  const auto stream = stub->StreamHashMultiset(&context, &response);

  uint64_t requests = 0;
  uint64_t elements = 0;
  for (bool open = true; open && std::cin;) {
    curvesum::v1::HashMultisetRequest request;
    curvesum::v1::Elements& lines = *request.mutable_add();
    for (std::string line; lines.packed().size() < kBytesPerRequest &&
                           lines.lengths_size() < kLinesPerRequest &&
                           std::getline(std::cin, line);) {
      lines.mutable_packed()->append(line);
      lines.add_lengths(line.size());
    }
    ++requests;
    elements += lines.lengths_size();
    if (!std::cin) request.set_expected_requests(requests);
    // A write fails if the server has ended the call, and Finish then says why.
    open = stream->Write(request);
  }
  // Closing the stream after a read error would ask for the digest of part of the input.
  if (std::cin.bad()) context.TryCancel();
  stream->WritesDone();

  const grpc::Status status = stream->Finish();
  if (!status.ok()) {
    std::cerr << "stream_client: "
              << (std::cin.bad() ? "cannot read the input" : status.error_message()) << "\n";
    return 2;
  }
  // Something between us and the server could have ended the stream early.
  if (response.requests() != requests || response.elements() != elements) {
    std::cerr << "stream_client: the server got " << response.elements() << " lines of " << elements
              << "\n";
    return 2;
  }
  std::cout << response.digest() << "\n";
  return 0;
}
