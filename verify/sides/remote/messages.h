// The messages of link.proto.

#ifndef CURVESUM_VERIFY_SIDES_REMOTE_MESSAGES_H_
#define CURVESUM_VERIFY_SIDES_REMOTE_MESSAGES_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/options/flags.h"
#include "curvesum/verify/sides/part_index.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// Both ends must have the same.
inline constexpr int kProtocolVersion = 5;

// It comes first, and once. It, and any TableRequest, is followed by an OpenRequest and then by
// ScanSettings, before the rest can be asked for.
struct FindRequest {
  int version = 0;
  std::string name = {};
  input::Flags flags = {};
  MemoryLimits memory = {};
};
struct TablesRequest {};
struct TableRequest {
  std::string name;
};
struct OpenRequest {
  input::Flags flags;
  int threads = 0;
};
struct CellsRequest {
  Partition partition;
  size_t cells = 0;
  size_t known = 0;  // The size of a fold that the asker has already, or 0.
};
struct FetchRequest {
  std::vector<Fingerprint> wanted;
};
struct AllRowsRequest {};
struct LiveRequest {
  LiveTable::Step step = LiveTable::Step::kEnd;
};
using Request =
    std::variant<FindRequest, TablesRequest, TableRequest, OpenRequest, ScanSettings, CellsRequest,
                 RowHashes, FetchRequest, AllRowsRequest, LiveRequest, KeyQuery>;

struct Failure {
  std::string message;
  bool passing = false;  // As IsPassing.
};
struct FoundSide {
  input::DatasetInfo info;
  std::optional<StoredSketch> sketch;
};
struct CellBytes {
  std::string bytes;
};
struct SimilarRows {
  std::vector<SimilarRow> rows;
};
struct FetchEnd {
  std::vector<Occurrences> occurrences;
};
struct FetchedElement {
  size_t index = 0;
  std::string element;
  std::string exact = {};
};
// Each request has one reply. Before it, a FetchRequest or an AllRowsRequest gets a FetchedElement
// for each element.
using Reply = std::variant<Failure, FoundSide, input::TableList, input::Schema, ScanResult,
                           CellBytes, SimilarRows, FetchedElement, FetchEnd, Look>;

// A shard keeps nothing between requests, so each brings the settings along.
struct ShardRequest {
  int version = 0;
  ScanSettings settings;
  Request request;
};
struct ShardReply {
  Checksum checksum;
  std::vector<Reply> replies;
};

// These two are for Request, Reply, ShardRequest and ShardReply.
template <typename Message>
std::string Encode(const Message& message);
template <typename Message>
absl::StatusOr<Message> Decode(std::string_view bytes);

inline absl::Status MalformedMessage() {
  return absl::DataLossError("the other end sent a malformed message");
}

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_REMOTE_MESSAGES_H_
