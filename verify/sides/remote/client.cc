#include "curvesum/verify/sides/remote/client.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/hash/multiset_workspace.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/verify/sides/columns.h"
#include "curvesum/verify/sides/remote/messages.h"

namespace curvesum::verify {
namespace {

constexpr size_t kMostDescriptionBytes = size_t{64} << 20;
// A record repeats the names of its columns, so it can be longer than the longest row.
constexpr size_t kMostElementBytes = size_t{1} << 30;
constexpr int64_t kMostElements = int64_t{1} << 60;

// The tables of a database share one.
struct Connection {
  std::unique_ptr<Link> link;
  MemoryLimits memory;
  Messenger messenger{*link};
  bool is_database = false;
  int unread_tables = 0;  // The TableRequests whose replies come before the next one's.

  // Set once requests and replies may be out of step. A Failure leaves them in step.
  absl::Status broken = {};

  absl::StatusOr<Reply> Receive(size_t most_bytes) {
    CURVESUM_RETURN_IF_ERROR(broken);
    absl::StatusOr<Reply> reply = Next(most_bytes);
    broken = reply.status();
    if (const auto* failure = reply.ok() ? std::get_if<Failure>(&*reply) : nullptr)
      return failure->passing ? absl::UnavailableError(failure->message)
                              : absl::InvalidArgumentError(failure->message);
    return reply;
  }

  absl::StatusOr<Reply> Next(size_t most_bytes) {
    CURVESUM_ASSIGN_OR_RETURN(const std::optional<std::string> bytes,
                              messenger.Receive(std::max(most_bytes, kMostDescriptionBytes)));
    if (!bytes) return link->WhyGone(/*greeted=*/true);
    return Decode<Reply>(*bytes);
  }

  template <typename Answer>
  absl::StatusOr<Answer> Expect(size_t most_bytes = 0) {
    CURVESUM_ASSIGN_OR_RETURN(Reply reply, Receive(most_bytes));
    if (!std::holds_alternative<Answer>(reply)) return broken = MalformedMessage();
    return std::get<Answer>(std::move(reply));
  }

  template <typename Answer>
  absl::StatusOr<Answer> Ask(const Request& request, size_t most_bytes = 0) {
    CURVESUM_RETURN_IF_ERROR(broken);
    CURVESUM_RETURN_IF_ERROR(messenger.Send(Encode(request)));
    absl::Status found;
    for (; unread_tables > 0; --unread_tables) found = Expect<FoundSide>().status();
    absl::StatusOr<Answer> answer = Expect<Answer>(most_bytes);
    CURVESUM_RETURN_IF_ERROR(found);
    return answer;
  }
};

class RemoteSide final : public TableLister,
                         public Summariser,
                         public RowFetcher,
                         public RowStreamer,
                         public LiveTable {
 public:
  explicit RemoteSide(std::shared_ptr<Connection> connection)
      : connection_(std::move(connection)) {}

  // With a FindRequest or a TableRequest.
  static absl::StatusOr<Side> Choose(const std::shared_ptr<Connection>& connection,
                                     const Request& request) {
    CURVESUM_ASSIGN_OR_RETURN(const FoundSide found, connection->Ask<FoundSide>(request));
    const std::optional<StoredSketch>& stored = found.sketch;
    if (stored && (!sketch::CellTable::IsValidSize(stored->cells) ||
                   stored->cells < sketch::CellsForCapacity(1) ||
                   stored->cells > connection->memory.sketch_cells()))
      return MalformedMessage();
    connection->is_database |= found.info.kind == input::DatasetInfo::Kind::kDatabase;
    const auto side = std::make_shared<RemoteSide>(connection);
    return Side{
        found.info, side, side, stored ? nullptr : side, stored, nullptr, stored ? nullptr : side,
        side};
  }

  absl::StatusOr<input::TableList> Tables() override {
    return connection_->Ask<input::TableList>(TablesRequest());
  }

  absl::StatusOr<Side> Table(const std::string& name) override {
    if (!connection_->is_database) return Choose(connection_, TableRequest{name});
    // The reply is the same for all its tables, so the request travels with the next one.
    CURVESUM_RETURN_IF_ERROR(
        connection_->messenger.Send(Encode<Request>(TableRequest{name}), /*last=*/false));
    ++connection_->unread_tables;
    const auto side = std::make_shared<RemoteSide>(connection_);
    return Side{{input::DatasetInfo::Kind::kTable}, side, side, side, {}, nullptr, side, side};
  }

  absl::StatusOr<input::Schema> Open(const input::Flags& flags, int threads) override {
    CURVESUM_ASSIGN_OR_RETURN(input::Schema schema,
                              connection_->Ask<input::Schema>(OpenRequest{flags, threads}));
    if (!IsWellFormed(schema)) return MalformedMessage();
    if (schema.is_table) fields_ = schema.columns.size();
    exact_ = flags.is_on("exact");
    return schema;
  }

  absl::StatusOr<ScanResult> Scan(const ScanSettings& settings, Control& /*control*/) override {
    CURVESUM_ASSIGN_OR_RETURN(empty_, sketch::EmptySum(settings.suite, settings.domain));
    for (const input::Adjustment::Column& column : settings.adjustment.columns)
      *fields_ -= column.kept ? 0 : 1;
    CURVESUM_ASSIGN_OR_RETURN(ScanResult result, connection_->Ask<ScanResult>(settings));
    if (result.elements < -kMostElements || result.elements > kMostElements)
      return MalformedMessage();
    return result;
  }

  absl::StatusOr<sketch::CellTable> Cells(Partition partition, size_t cells,
                                          const sketch::CellTable* fold) override {
    CURVESUM_ASSIGN_OR_RETURN(
        const CellBytes reply,
        connection_->Ask<CellBytes>(
            CellsRequest{partition, cells, fold != nullptr ? fold->size() : 0},
            (cells + 1) * sketch::CellTable::kBytesStored));
    std::optional<sketch::CellTable> table = sketch::CellTable::FromBytes(reply.bytes, cells, fold);
    if (!table || !table->IsConsistent()) return MalformedMessage();
    return *std::move(table);
  }

  absl::StatusOr<std::vector<SimilarRow>> FindSimilar(const RowHashes& rows) override {
    CURVESUM_ASSIGN_OR_RETURN(SimilarRows found, connection_->Ask<SimilarRows>(rows));
    if (found.rows.size() != rows.size()) return MalformedMessage();
    return std::move(found.rows);
  }

  absl::StatusOr<std::vector<Occurrences>> Fetch(std::span<const Fingerprint> wanted,
                                                 const ElementSink& sink) override {
    CURVESUM_RETURN_IF_ERROR(
        connection_->messenger.Send(Encode<Request>(FetchRequest{{wanted.begin(), wanted.end()}})));
    MultisetWorkspace workspace(*empty_);
    std::vector<bool> seen(wanted.size());
    CURVESUM_ASSIGN_OR_RETURN(Reply reply, connection_->Receive(kMostElementBytes));
    while (const auto* fetched = std::get_if<FetchedElement>(&reply)) {
      const size_t index = fetched->index;
      const std::string_view element = fetched->element;
      Fingerprint fingerprint = {};
      workspace.FindFingerprints({&element, 1}, &fingerprint);
      if (index >= wanted.size() || seen[index] || fingerprint != wanted[index] ||
          !HasItsFields(element) || !IsExact(fetched->exact)) {
        return connection_->broken =
                   absl::DataLossError("the other end sent a row that is not the one asked for");
      }
      seen[index] = true;
      CURVESUM_RETURN_IF_ERROR(connection_->broken = sink(index, element, fetched->exact));
      CURVESUM_ASSIGN_OR_RETURN(reply, connection_->Receive(kMostElementBytes));
    }
    auto* const end = std::get_if<FetchEnd>(&reply);
    if (end == nullptr ||
        !std::ranges::equal(end->occurrences, seen, {},
                            [](const Occurrences& each) { return each.copies != 0; }))
      return MalformedMessage();
    return std::move(end->occurrences);
  }

  absl::Status ReadAll(const input::NewSink& new_sink) override {
    constexpr size_t kBatchBytes = size_t{128} << 10;
    CURVESUM_RETURN_IF_ERROR(connection_->messenger.Send(Encode<Request>(AllRowsRequest())));
    const input::Sink sink = new_sink();
    std::vector<std::string> held;
    size_t bytes = 0;
    absl::Status status;  // After a failure the rest is still taken, for the next table's sake.
    while (true) {
      CURVESUM_ASSIGN_OR_RETURN(Reply reply, connection_->Receive(kMostElementBytes));
      auto* const fetched = std::get_if<FetchedElement>(&reply);
      if (fetched != nullptr) {
        if (!HasItsFields(fetched->element)) return connection_->broken = MalformedMessage();
        bytes += sizeof(std::string) + held.emplace_back(std::move(fetched->element)).size();
        if (bytes < kBatchBytes) continue;
      }
      if (status.ok()) status = sink({std::vector<std::string_view>(held.begin(), held.end())});
      if (fetched == nullptr)
        return std::holds_alternative<FetchEnd>(reply) ? status
                                                       : connection_->broken = MalformedMessage();
      held.clear();
      bytes = 0;
    }
  }

  absl::StatusOr<Look> Take(Step step) override {
    return connection_->Ask<Look>(LiveRequest{step});
  }

  absl::StatusOr<Look> LookUp(const KeyQuery& query) override {
    CURVESUM_ASSIGN_OR_RETURN(Look look, connection_->Ask<Look>(query, kMostElementBytes));
    const auto is_sound = [&](const FoundRow& row) {
      return row.key < query.keys.size() && row.copies != 0 && HasItsFields(row.element) &&
             IsExact(row.exact);
    };
    const auto order = [](const FoundRow& row) { return std::tie(row.key, row.element); };
    if (!std::ranges::all_of(look.rows, is_sound) || !std::ranges::is_sorted(look.rows, {}, order))
      return MalformedMessage();
    return look;
  }

 private:
  bool IsExact(std::string_view exact) const {
    return exact_ && fields_ ? record::IsRecord(exact, 2 * *fields_) : exact.empty();
  }

  bool HasItsFields(std::string_view element) const {
    return !fields_ || (*fields_ != 0 && record::IsRecord(element, *fields_));
  }

  std::shared_ptr<Connection> connection_;
  std::optional<size_t> fields_;  // Of each record, if it is a table.
  bool exact_ = false;
  std::optional<MultisetSum> empty_;
};

}  // namespace

absl::StatusOr<Side> OpenRemoteSide(std::unique_ptr<Link> link, const std::string& name,
                                    const input::Flags& flags, MemoryLimits memory) {
  const auto connection = std::make_shared<Connection>(Connection{std::move(link), memory});
  CURVESUM_RETURN_IF_ERROR(connection->messenger.ReceiveGreeting());
  return RemoteSide::Choose(connection, FindRequest{kProtocolVersion, name, flags, memory});
}

}  // namespace curvesum::verify
