#include "curvesum/verify/sides/remote/server.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/verify/sides/remote/messages.h"

namespace curvesum::verify {
namespace {

constexpr size_t kMostRequestBytes = size_t{256} << 20;

class Server {
 public:
  Server(Link& link, const SideFinder& find, Control& control)
      : messenger_(link), find_(find), control_(control) {}

  absl::Status Run() {
    CURVESUM_RETURN_IF_ERROR(messenger_.SendGreeting());
    while (true) {
      CURVESUM_ASSIGN_OR_RETURN(const std::optional<std::string> bytes,
                                messenger_.Receive(kMostRequestBytes));
      if (!bytes) return absl::OkStatus();
      const absl::StatusOr<Request> request = Decode<Request>(*bytes);
      const absl::StatusOr<Reply> reply =
          request.ok() ? std::visit([this](const auto& kind) { return Answer(kind); }, *request)
                       : request.status();
      CURVESUM_RETURN_IF_ERROR(
          messenger_.Send(reply.ok() ? Encode(*reply)
                                     : Encode<Reply>(Failure{std::string(reply.status().message()),
                                                             IsPassing(reply.status())})));
      if (reply.ok()) continue;
      // Only another table or another snapshot can follow a failure.
      if ((!has_listed_tables_ && !side_.info.is_database()) || !request.ok())
        return absl::OkStatus();
      stage_ = Stage::kFailed;
    }
  }

 private:
  enum class Stage : uint8_t { kNew, kFound, kOpen, kScanned, kFailed };

  absl::StatusOr<Reply> Answer(const FindRequest& request) {
    CURVESUM_RETURN_IF_ERROR(RequireSameVersion("calling", request.version));
    memory_ = request.memory;
    if (stage_ != Stage::kNew || memory_.total < kLeastMemory || memory_.total > kMostMemory)
      return MalformedMessage();
    CURVESUM_ASSIGN_OR_RETURN(side_, find_(request.name, request.flags, memory_));
    tables_ = side_.tables;
    stage_ = Stage::kFound;
    return FoundSide{side_.info, side_.sketch};
  }

  absl::StatusOr<Reply> Answer(const TablesRequest& /*request*/) {
    if (tables_ == nullptr) return MalformedMessage();
    CURVESUM_ASSIGN_OR_RETURN(input::TableList list, tables_->Tables());
    has_listed_tables_ = true;
    return list;
  }

  absl::StatusOr<Reply> Answer(const TableRequest& request) {
    if (tables_ == nullptr) return MalformedMessage();
    side_ = {};
    CURVESUM_ASSIGN_OR_RETURN(side_, tables_->Table(request.name));
    stage_ = Stage::kFound;
    return FoundSide{side_.info, side_.sketch};
  }

  absl::StatusOr<Reply> Answer(const OpenRequest& request) {
    const bool again = stage_ == Stage::kOpen && side_.info.is_database();
    if ((std::exchange(stage_, Stage::kOpen) != Stage::kFound && !again) ||
        side_.summariser == nullptr)
      return MalformedMessage();
    if (!side_.sketch) CURVESUM_RETURN_IF_ERROR(request.flags.Validate());
    return side_.summariser->Open(request.flags, request.threads);
  }

  absl::StatusOr<Reply> Answer(ScanSettings settings) {
    if (std::exchange(stage_, Stage::kScanned) != Stage::kOpen) return MalformedMessage();
    settings.memory = memory_;
    return side_.summariser->Scan(settings, control_);
  }

  absl::StatusOr<Reply> Answer(const CellsRequest& request) {
    const auto& [partition, cells, known] = request;
    if (stage_ != Stage::kScanned || partition.bits > Partition::kMostBits ||
        partition.index >> partition.bits != 0 || !sketch::CellTable::IsValidSize(cells) ||
        cells > memory_.sketch_cells() || known >= cells ||
        (known != 0 && !sketch::CellTable::IsValidSize(known))) {
      return MalformedMessage();
    }
    CURVESUM_ASSIGN_OR_RETURN(const sketch::CellTable table,
                              side_.summariser->Cells(partition, cells, nullptr));
    CellBytes reply;
    table.AppendTo(reply.bytes, known);
    return reply;
  }

  absl::StatusOr<Reply> Answer(const RowHashes& rows) {
    if (!can_fetch() ||
        std::ranges::any_of(rows.key, [&](size_t column) { return column >= rows.columns; }))
      return MalformedMessage();
    SimilarRows found;
    CURVESUM_ASSIGN_OR_RETURN(found.rows, side_.rows->FindSimilar(rows));
    return found;
  }

  absl::StatusOr<Reply> Answer(const FetchRequest& request) {
    if (!can_fetch()) return MalformedMessage();
    const auto send = [&](size_t index, std::string_view element, std::string_view exact) {
      return messenger_.Send(
          Encode<Reply>(FetchedElement{index, std::string(element), std::string(exact)}),
          /*last=*/false);
    };
    FetchEnd end;
    CURVESUM_ASSIGN_OR_RETURN(end.occurrences, side_.rows->Fetch(request.wanted, send));
    return end;
  }

  absl::StatusOr<Reply> Answer(const AllRowsRequest& /*request*/) {
    if (!can_fetch() || side_.all_rows == nullptr) return MalformedMessage();
    std::mutex mutex;
    const auto send = [&](const input::Batch& batch) {
      const std::scoped_lock lock(mutex);
      for (const std::string_view element : batch.elements) {
        CURVESUM_RETURN_IF_ERROR(messenger_.Send(
            Encode<Reply>(FetchedElement{0, std::string(element)}), /*last=*/false));
      }
      return control_.Check();
    };
    CURVESUM_RETURN_IF_ERROR(side_.all_rows->ReadAll([&] { return send; }));
    return FetchEnd();
  }

  absl::StatusOr<Reply> Answer(const LiveRequest& request) {
    if (side_.live == nullptr) return MalformedMessage();

    if (request.step == LiveTable::Step::kAskIfWritten && stage_ != Stage::kScanned)
      return MalformedMessage();
    if (request.step < LiveTable::Step::kEnd) stage_ = Stage::kFound;
    return side_.live->Take(request.step);
  }

  absl::StatusOr<Reply> Answer(const KeyQuery& query) {
    const auto is_key = [&](const std::string& key) {
      return record::IsRecord(key, query.key.size());
    };
    if (!can_fetch() || side_.live == nullptr || !std::ranges::all_of(query.keys, is_key))
      return MalformedMessage();
    return side_.live->LookUp(query);
  }

  bool can_fetch() const { return stage_ == Stage::kScanned && side_.rows != nullptr; }

  Messenger messenger_;
  const SideFinder& find_;
  Control& control_;
  Stage stage_ = Stage::kNew;
  bool has_listed_tables_ = false;
  MemoryLimits memory_;
  std::shared_ptr<TableLister> tables_;  // Of what was found.
  Side side_;                            // That, or one of its tables.
};

}  // namespace

absl::Status Serve(Link& link, const SideFinder& find, Control& control) {
  return Server(link, find, control).Run();
}

}  // namespace curvesum::verify
