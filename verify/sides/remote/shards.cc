#include "curvesum/verify/sides/remote/shards.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/verify/sides/passes.h"
#include "curvesum/verify/sides/remote/messages.h"

namespace curvesum::verify {
namespace {

using sketch::CellTable;

class ShardedSide final : public Summariser, public RowFetcher {
 public:
  ShardedSide(std::shared_ptr<input::Dataset> no_rows, ShardRunner run)
      : no_rows_(std::move(no_rows)), run_(std::move(run)) {}

  absl::StatusOr<input::Schema> Open(const input::Flags& flags, int /*threads*/) override {
    CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<input::Source> source,
                              no_rows_->Open(flags.options(), 1));
    return source->schema();
  }

  absl::StatusOr<ScanResult> Scan(const ScanSettings& settings, Control& /*control*/) override {
    settings_ = settings;
    CURVESUM_ASSIGN_OR_RETURN(MultisetSum sum, sketch::EmptySum(settings.suite, settings.domain));
    whole_.emplace(settings.memory.scan_cells());
    CURVESUM_RETURN_IF_ERROR(Ask(settings, [&](const std::vector<Reply>& replies) {
      CURVESUM_ASSIGN_OR_RETURN(const Digest digest,
                                Digest::Parse(std::get<ScanResult>(replies.front()).digest));
      CURVESUM_RETURN_IF_ERROR(sum.Merge(digest));
      return MergeInto(*whole_, replies.back());
    }));
    return ScanResult{sum.digest().ToString(), static_cast<int64_t>(checksum_->elements)};
  }

  absl::StatusOr<CellTable> Cells(Partition partition, size_t cells,
                                  const CellTable* /*fold*/) override {
    if (partition.bits == 0 && cells <= whole_->size()) return whole_->Folded(cells);
    CellTable table(cells);
    CURVESUM_RETURN_IF_ERROR(
        Ask(CellsRequest{partition, cells},
            [&](const std::vector<Reply>& replies) { return MergeInto(table, replies.back()); }));
    return table;
  }

  absl::StatusOr<std::vector<SimilarRow>> FindSimilar(const RowHashes& rows) override {
    std::vector<SimilarRow> best(rows.size());
    CURVESUM_RETURN_IF_ERROR(Ask(rows, [&](const std::vector<Reply>& replies) {
      const std::vector<SimilarRow>& found = std::get<SimilarRows>(replies.back()).rows;
      for (size_t i = 0; i < std::min(best.size(), found.size()); ++i)
        if (found[i].common_values > best[i].common_values) best[i] = found[i];
      return absl::OkStatus();
    }));
    return best;
  }

  absl::StatusOr<std::vector<Occurrences>> Fetch(std::span<const Fingerprint> wanted,
                                                 const ElementSink& sink) override {
    std::vector<Occurrences> all(wanted.size());
    CURVESUM_RETURN_IF_ERROR(
        Ask(FetchRequest{{wanted.begin(), wanted.end()}}, [&](const std::vector<Reply>& replies) {
          const std::vector<Occurrences>& own = std::get<FetchEnd>(replies.back()).occurrences;
          if (own.size() != replies.size() - 1) return MalformedMessage();
          for (size_t i = 0; i < own.size(); ++i) {
            const auto& [index, element, exact] = std::get<FetchedElement>(replies[i]);
            if (index >= all.size()) return MalformedMessage();
            if (all[index].copies == 0) CURVESUM_RETURN_IF_ERROR(sink(index, element, exact));
            all[index].copies += own[i].copies;
          }
          return absl::OkStatus();
        }));
    return all;
  }

 private:
  static absl::Status MergeInto(CellTable& table, const Reply& reply) {
    const std::optional<CellTable> part =
        CellTable::FromBytes(std::get<CellBytes>(reply).bytes, table.size());
    if (!part) return MalformedMessage();
    table.Merge(*part);
    return absl::OkStatus();
  }

  absl::Status Ask(const Request& request,
                   const std::function<absl::Status(const std::vector<Reply>&)>& take) {
    Checksum seen;
    CURVESUM_RETURN_IF_ERROR(run_(
        Encode(ShardRequest{kProtocolVersion, settings_, request}), [&](std::string_view answer) {
          CURVESUM_ASSIGN_OR_RETURN(const ShardReply reply, Decode<ShardReply>(answer));
          seen.Add(reply.checksum);
          return take(reply.replies);
        }));
    if (!checksum_) checksum_ = seen;
    return std::holds_alternative<RowHashes>(request) || seen == checksum_
               ? absl::OkStatus()
               : input::ChangedBetweenReadings();
  }

  std::shared_ptr<input::Dataset> no_rows_;
  ShardRunner run_;
  ScanSettings settings_;
  std::optional<Checksum> checksum_;
  std::optional<CellTable> whole_;
};

// A scan gives its result and its cells. A fetch gives occurrences only for the elements it found.
absl::StatusOr<std::vector<Reply>> Answer(Pass& pass, const Request& request) {
  std::vector<Reply> replies;
  if (const auto* rows = std::get_if<RowHashes>(&request)) {
    CURVESUM_ASSIGN_OR_RETURN(std::vector<SimilarRow> found, pass.FindSimilar(*rows));
    replies.emplace_back(SimilarRows{std::move(found)});
  } else if (const auto* fetch = std::get_if<FetchRequest>(&request)) {
    const auto keep = [&](size_t index, std::string_view element, std::string_view) {
      replies.emplace_back(FetchedElement{index, std::string(element)});
      return absl::OkStatus();
    };
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<Occurrences> all, pass.Fetch(fetch->wanted, keep));
    FetchEnd end;
    for (const Reply& each : replies)
      end.occurrences.push_back({all[std::get<FetchedElement>(each).index].copies});
    replies.emplace_back(std::move(end));
  } else {
    const auto* scan = std::get_if<ScanSettings>(&request);
    const CellsRequest wanted = scan != nullptr ? CellsRequest{{}, scan->memory.scan_cells()}
                                                : std::get<CellsRequest>(request);
    MultisetSum sum = pass.empty;
    CURVESUM_ASSIGN_OR_RETURN(const CellTable table, pass.Cells(wanted.partition, wanted.cells,
                                                                scan != nullptr ? &sum : nullptr));
    if (scan != nullptr) replies.emplace_back(ScanResult{sum.digest().ToString()});
    table.AppendTo(std::get<CellBytes>(replies.emplace_back(CellBytes())).bytes);
  }
  return replies;
}

}  // namespace

Side SideOfShards(std::shared_ptr<input::Dataset> no_rows, ShardRunner run) {
  const auto side = std::make_shared<ShardedSide>(no_rows, std::move(run));
  return {no_rows->Describe(), nullptr, side, side};
}

absl::StatusOr<std::string> AnswerForShard(std::unique_ptr<input::Source> shard,
                                           std::string_view bytes, Control& control) {
  const absl::StatusOr<ShardRequest> asked = Decode<ShardRequest>(bytes);
  if (!asked.ok() || asked->version != kProtocolVersion)
    return absl::InvalidArgumentError(
        "the driver and the executors have different releases of curvesum");
  const ScanSettings& settings = asked->settings;
  CURVESUM_ASSIGN_OR_RETURN(shard, input::Adjusted(std::move(shard), settings.adjustment));
  CURVESUM_ASSIGN_OR_RETURN(const MultisetSum empty,
                            sketch::EmptySum(settings.suite, settings.domain));
  Pass pass = {*shard, empty, /*threads=*/1, control};
  CURVESUM_ASSIGN_OR_RETURN(std::vector<Reply> replies, Answer(pass, asked->request));
  return Encode(ShardReply{pass.checksum, std::move(replies)});
}

}  // namespace curvesum::verify
