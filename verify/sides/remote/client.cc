#include "curvesum/verify/sides/remote/client.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/base/status.h"
#include "curvesum/hash/multiset_workspace.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/verify/sides/columns.h"
#include "curvesum/verify/sides/remote/wire.h"

namespace curvesum::verify {
namespace {

constexpr size_t kMostDescriptionBytes = size_t{64} << 20;
// A record repeats the names of its columns, so it can be longer than the longest row.
constexpr size_t kMostElementBytes = size_t{1} << 30;
constexpr int64_t kMostElements = int64_t{1} << 60;

struct Connection {
  std::unique_ptr<Link> link;
  Messenger messenger{*link};
};

class RemoteSide final : public Side {
 public:
  RemoteSide(std::shared_ptr<Connection> connection, MemoryLimits memory)
      : connection_(std::move(connection)), memory_(memory) {}

  // With a kFind or a kTable.
  absl::Status Choose(MessageKind kind, std::string_view request) {
    CURVESUM_RETURN_IF_ERROR(Ask(kind, request, sketch_, info_));
    const bool valid = !sketch_ || (sketch::CellTable::IsValidSize(sketch_->cells) &&
                                    sketch_->cells >= sketch::CellsForCapacity(1) &&
                                    sketch_->cells <= memory_.sketch_cells());
    return valid ? absl::OkStatus() : MalformedMessage();
  }

  Traits traits() const override { return {.sketch = sketch_, .local = false, .info = info_}; }

  absl::StatusOr<input::TableList> Tables() override {
    input::TableList list;
    CURVESUM_RETURN_IF_ERROR(Ask(MessageKind::kTables, "", list));
    return list;
  }

  absl::StatusOr<std::unique_ptr<Side>> Table(const std::string& name) override {
    auto table = std::make_unique<RemoteSide>(connection_, memory_);
    CURVESUM_RETURN_IF_ERROR(table->Choose(MessageKind::kTable, Encode(name)));
    return table;
  }

  absl::StatusOr<input::Schema> Open(const input::InputOptions& options, int threads) override {
    input::Schema schema;
    CURVESUM_RETURN_IF_ERROR(Ask(MessageKind::kOpen, Encode(Recipe{options}, threads), schema));
    if (!IsWellFormed(schema)) return MalformedMessage();
    if (schema.is_table) fields_ = schema.columns.size();
    return schema;
  }

  absl::StatusOr<ScanResult> Scan(const ScanSettings& settings) override {
    CURVESUM_ASSIGN_OR_RETURN(empty_, sketch::EmptySum(settings.suite, settings.domain));
    for (const input::Adjustment::Column& column : settings.adjustment.columns)
      *fields_ -= column.kept ? 0 : 1;
    ScanResult result;
    CURVESUM_RETURN_IF_ERROR(Ask(MessageKind::kScan, Encode(settings), result));
    if (result.elements < -kMostElements || result.elements > kMostElements)
      return MalformedMessage();
    return result;
  }

  absl::StatusOr<sketch::CellTable> Cells(Partition partition, size_t cells,
                                          const sketch::CellTable* fold) override {
    CURVESUM_RETURN_IF_ERROR(
        Send(MessageKind::kCells, Encode(partition, cells, fold != nullptr ? fold->size() : 0)));
    CURVESUM_ASSIGN_OR_RETURN(const Message reply,
                              Receive(cells * sketch::CellTable::kBytesStored));
    std::optional<sketch::CellTable> table = sketch::CellTable::FromBytes(reply.body, cells, fold);
    if (reply.kind != MessageKind::kDone || !table || !table->IsConsistent())
      return MalformedMessage();
    return *std::move(table);
  }

  absl::StatusOr<std::vector<SimilarRow>> FindSimilar(const RowHashes& rows) override {
    std::vector<SimilarRow> found;
    CURVESUM_RETURN_IF_ERROR(Ask(MessageKind::kFindSimilar, Encode(rows), found));
    if (found.size() != rows.size()) return MalformedMessage();
    return found;
  }

  absl::StatusOr<std::vector<Occurrences>> Fetch(std::span<const Fingerprint> wanted,
                                                 const ElementSink& sink) override {
    CURVESUM_RETURN_IF_ERROR(Send(MessageKind::kFetch, Encode(wanted)));
    MultisetWorkspace workspace(*empty_);
    std::vector<bool> seen(wanted.size());
    CURVESUM_ASSIGN_OR_RETURN(Message reply, Receive(kMostElementBytes));
    while (reply.kind == MessageKind::kElement) {
      size_t index = 0;
      std::string_view element;
      CURVESUM_RETURN_IF_ERROR(Decode(reply.body, index, element));
      Fingerprint fingerprint = {};
      workspace.FindFingerprints({&element, 1}, &fingerprint);
      if (index >= wanted.size() || seen[index] || fingerprint != wanted[index] ||
          (fields_ && (*fields_ == 0 || !record::IsRecord(element, *fields_)))) {
        return absl::DataLossError("the other end sent a row that is not the one asked for");
      }
      seen[index] = true;
      CURVESUM_RETURN_IF_ERROR(sink(index, element));
      CURVESUM_ASSIGN_OR_RETURN(reply, Receive(kMostElementBytes));
    }
    std::vector<Occurrences> occurrences;
    CURVESUM_RETURN_IF_ERROR(Decode(reply.body, occurrences));
    if (!std::ranges::equal(occurrences, seen, {},
                            [](const Occurrences& each) { return each.copies != 0; }))
      return MalformedMessage();
    return occurrences;
  }

 private:
  absl::Status Send(MessageKind kind, std::string_view body) {
    CURVESUM_RETURN_IF_ERROR(connection_->messenger.Send(kind, body));
    return connection_->messenger.Flush();
  }

  // A kDone or a kElement.
  absl::StatusOr<Message> Receive(size_t most_bytes) {
    CURVESUM_ASSIGN_OR_RETURN(
        std::optional<Message> reply,
        connection_->messenger.Receive(std::max(most_bytes, kMostDescriptionBytes)));
    if (!reply) return connection_->link->WhyGone(/*greeted=*/true);
    if (reply->kind == MessageKind::kFailed) return absl::InvalidArgumentError(reply->body);
    if (reply->kind != MessageKind::kDone && reply->kind != MessageKind::kElement)
      return MalformedMessage();
    return *std::move(reply);
  }

  absl::Status Ask(MessageKind kind, std::string_view body, auto&... answer) {
    CURVESUM_RETURN_IF_ERROR(Send(kind, body));
    CURVESUM_ASSIGN_OR_RETURN(const Message reply, Receive(0));
    return reply.kind == MessageKind::kDone ? Decode(reply.body, answer...) : MalformedMessage();
  }

  std::shared_ptr<Connection> connection_;  // The tables of a database share one.
  MemoryLimits memory_;
  input::DatasetInfo info_;
  std::optional<StoredSketch> sketch_;
  std::optional<size_t> fields_;  // Of each record, if it is a table.
  std::optional<MultisetSum> empty_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Side>> OpenRemoteSide(std::unique_ptr<Link> link,
                                                     std::string_view name, const GivenFlags& flags,
                                                     MemoryLimits memory) {
  auto connection = std::make_shared<Connection>(Connection{std::move(link)});
  CURVESUM_RETURN_IF_ERROR(connection->messenger.ReceiveGreeting());
  auto side = std::make_unique<RemoteSide>(std::move(connection), memory);
  CURVESUM_RETURN_IF_ERROR(side->Choose(MessageKind::kFind, Encode(name, flags, memory.total)));
  return side;
}

}  // namespace curvesum::verify
