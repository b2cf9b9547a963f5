#include "curvesum/verify/sides/remote/server.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "curvesum/base/status.h"
#include "curvesum/verify/sides/remote/wire.h"

namespace curvesum::verify {
namespace {

constexpr size_t kMostRequestBytes = size_t{256} << 20;

bool IsValid(MemoryLimits memory) {
  return memory.total >= kLeastMemory && memory.total <= kMostMemory;
}

class Server {
 public:
  Server(Link& link, const SideFinder& find) : messenger_(link), find_(find) {}

  absl::Status Run() {
    CURVESUM_RETURN_IF_ERROR(messenger_.SendGreeting());
    while (true) {
      CURVESUM_ASSIGN_OR_RETURN(const std::optional<Message> request,
                                messenger_.Receive(kMostRequestBytes));
      if (!request) return absl::OkStatus();
      const absl::StatusOr<std::string> reply = Answer(*request);
      CURVESUM_RETURN_IF_ERROR(
          reply.ok() ? messenger_.Send(MessageKind::kDone, *reply)
                     : messenger_.Send(MessageKind::kFailed, reply.status().message()));
      CURVESUM_RETURN_IF_ERROR(messenger_.Flush());
      if (!reply.ok()) return absl::OkStatus();
    }
  }

 private:
  absl::StatusOr<std::string> Answer(const Message& request) {
    if (side_ != nullptr && request.kind == MessageKind::kTables) return Encoded(found_->Tables());
    if (side_ != nullptr && request.kind == MessageKind::kTable) return Table(request.body);
    // The first three come once each, in order. Choosing a table stands for the first.
    if (std::min(request.kind, MessageKind::kCells) != next_) return MalformedMessage();
    next_ = std::min(static_cast<MessageKind>(static_cast<int>(next_) + 1), MessageKind::kCells);
    switch (request.kind) {
      case MessageKind::kFind:
        return Find(request.body);
      case MessageKind::kOpen:
        return Open(request.body);
      case MessageKind::kScan:
        return Scan(request.body);
      case MessageKind::kCells:
        return Cells(request.body);
      case MessageKind::kFindSimilar:
        return FindSimilar(request.body);
      case MessageKind::kFetch:
        return Fetch(request.body);
      default:
        return MalformedMessage();
    }
  }

  template <typename Value>
  static absl::StatusOr<std::string> Encoded(const absl::StatusOr<Value>& result) {
    if (!result.ok()) return result.status();
    return Encode(*result);
  }

  absl::StatusOr<std::string> Find(std::string_view request) {
    std::string name;
    GivenFlags flags;
    CURVESUM_RETURN_IF_ERROR(Decode(request, name, flags, memory_.total));
    if (!IsValid(memory_)) return MalformedMessage();
    CURVESUM_ASSIGN_OR_RETURN(found_, find_(name, flags, memory_));
    return Use(*found_);
  }

  std::string Use(Side& side) {
    side_ = &side;
    next_ = MessageKind::kOpen;
    return Encode(side.traits().sketch, side.traits().info);
  }

  absl::StatusOr<std::string> Table(std::string_view request) {
    std::string name;
    CURVESUM_RETURN_IF_ERROR(Decode(request, name));
    CURVESUM_ASSIGN_OR_RETURN(table_, found_->Table(name));
    return Use(*table_);
  }

  absl::StatusOr<std::string> Open(std::string_view request) {
    Recipe recipe;
    int threads = 0;
    CURVESUM_RETURN_IF_ERROR(Decode(request, recipe, threads));
    CURVESUM_RETURN_IF_ERROR(input::ValidateOptions(recipe.input));
    return Encoded(side_->Open(recipe.input, threads));
  }

  absl::StatusOr<std::string> Scan(std::string_view request) {
    ScanSettings settings;
    CURVESUM_RETURN_IF_ERROR(Decode(request, settings));
    settings.memory = memory_;
    return Encoded(side_->Scan(settings));
  }

  absl::StatusOr<std::string> Cells(std::string_view request) {
    Partition partition;
    size_t cells = 0;
    size_t known = 0;
    CURVESUM_RETURN_IF_ERROR(Decode(request, partition, cells, known));
    if (partition.bits > Partition::kMostBits || partition.index >> partition.bits != 0 ||
        !sketch::CellTable::IsValidSize(cells) || cells > memory_.sketch_cells() ||
        known >= cells || (known != 0 && !sketch::CellTable::IsValidSize(known))) {
      return MalformedMessage();
    }
    CURVESUM_ASSIGN_OR_RETURN(const sketch::CellTable table,
                              side_->Cells(partition, cells, nullptr));
    std::string bytes;
    table.AppendTo(bytes, known);
    return bytes;
  }

  absl::StatusOr<std::string> FindSimilar(std::string_view request) {
    RowHashes rows;
    CURVESUM_RETURN_IF_ERROR(Decode(request, rows));
    if (std::ranges::any_of(rows.key, [&](size_t column) { return column >= rows.columns; }))
      return MalformedMessage();
    return Encoded(side_->FindSimilar(rows));
  }

  absl::StatusOr<std::string> Fetch(std::string_view request) {
    std::vector<Fingerprint> wanted;
    CURVESUM_RETURN_IF_ERROR(Decode(request, wanted));
    return Encoded(side_->Fetch(wanted, [&](size_t index, std::string_view element) {
      return messenger_.Send(MessageKind::kElement, Encode(index, element));
    }));
  }

  Messenger messenger_;
  const SideFinder& find_;
  MessageKind next_ = MessageKind::kFind;
  MemoryLimits memory_;
  std::unique_ptr<Side> found_;
  std::unique_ptr<Side> table_;  // Of found_.
  Side* side_ = nullptr;         // Whichever of them is compared.
};

}  // namespace

absl::Status Serve(Link& link, const SideFinder& find) { return Server(link, find).Run(); }

}  // namespace curvesum::verify
