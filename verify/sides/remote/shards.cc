#include "curvesum/verify/sides/remote/shards.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "absl/status/status.h"
#include "curvesum/base/status.h"
#include "curvesum/hash/digest.h"
#include "curvesum/input/adjusted_source.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/verify/sides/passes.h"
#include "curvesum/verify/sides/remote/link.h"
#include "curvesum/verify/sides/remote/wire.h"

namespace curvesum::verify {
namespace {

using sketch::CellTable;
using FoundElements = std::vector<std::pair<size_t, std::string>>;

class ShardedSide final : public Side {
 public:
  ShardedSide(input::Schema schema, ShardRunner run)
      : schema_(std::move(schema)), run_(std::move(run)) {}

  Traits traits() const override { return {.local = false, .needs_calling_thread = true}; }

  absl::StatusOr<input::Schema> Open(const input::InputOptions& /*options*/,
                                     int /*threads*/) override {
    return schema_;
  }

  absl::StatusOr<ScanResult> Scan(const ScanSettings& settings) override {
    settings_ = settings;
    CURVESUM_ASSIGN_OR_RETURN(MultisetSum sum, sketch::EmptySum(settings.suite, settings.domain));
    whole_.emplace(settings.memory.scan_cells());
    CURVESUM_RETURN_IF_ERROR(Ask(MessageKind::kScan, "", [&](std::string_view answer) {
      std::string_view text;
      std::string_view cells;
      CURVESUM_RETURN_IF_ERROR(Decode(answer, text, cells));
      CURVESUM_ASSIGN_OR_RETURN(const Digest digest, Digest::Parse(text));
      CURVESUM_RETURN_IF_ERROR(sum.Merge(digest));
      return MergeInto(*whole_, cells);
    }));
    return ScanResult{sum.digest().ToString(), static_cast<int64_t>(checksum_->elements)};
  }

  absl::StatusOr<CellTable> Cells(Partition partition, size_t cells,
                                  const CellTable* /*fold*/) override {
    if (partition.bits == 0 && cells <= whole_->size()) return whole_->Folded(cells);
    CellTable table(cells);
    CURVESUM_RETURN_IF_ERROR(
        Ask(MessageKind::kCells, Encode(partition, cells),
            [&](std::string_view answer) { return MergeInto(table, answer); }));
    return table;
  }

  absl::StatusOr<std::vector<SimilarRow>> FindSimilar(const RowHashes& rows) override {
    std::vector<SimilarRow> best(rows.size());
    CURVESUM_RETURN_IF_ERROR(
        Ask(MessageKind::kFindSimilar, Encode(rows), [&](std::string_view answer) {
          std::vector<SimilarRow> found;
          CURVESUM_RETURN_IF_ERROR(Decode(answer, found));
          for (size_t i = 0; i < std::min(best.size(), found.size()); ++i)
            best[i] = std::ranges::max(best[i], found[i], {}, &SimilarRow::common_values);
          return absl::OkStatus();
        }));
    return best;
  }

  absl::StatusOr<std::vector<Occurrences>> Fetch(std::span<const Fingerprint> wanted,
                                                 const ElementSink& sink) override {
    std::vector<Occurrences> occurrences(wanted.size());
    CURVESUM_RETURN_IF_ERROR(Ask(MessageKind::kFetch, Encode(wanted), [&](std::string_view answer) {
      // Each element follows its index and the number of its copies.
      for (std::string_view rest = answer; !rest.empty();) {
        size_t index = 0;
        uint64_t copies = 0;
        std::string_view element;
        wire::Reader reader(rest);
        reader(index, copies, element);
        if (reader.failed() || index >= occurrences.size()) return MalformedMessage();
        if (occurrences[index].copies == 0) CURVESUM_RETURN_IF_ERROR(sink(index, element));
        occurrences[index].copies += copies;
        rest = reader.rest();
      }
      return absl::OkStatus();
    }));
    return occurrences;
  }

 private:
  static absl::Status MergeInto(CellTable& table, std::string_view bytes) {
    const std::optional<CellTable> part = CellTable::FromBytes(bytes, table.size());
    if (!part) return MalformedMessage();
    table.Merge(*part);
    return absl::OkStatus();
  }

  absl::Status Ask(MessageKind kind, std::string_view body,
                   const std::function<absl::Status(std::string_view)>& take) {
    Checksum seen;
    CURVESUM_RETURN_IF_ERROR(run_(Encode(kProtocolVersion, settings_, static_cast<int>(kind), body),
                                  [&](std::string_view answer) {
                                    Checksum checksum;
                                    std::string_view content;
                                    CURVESUM_RETURN_IF_ERROR(Decode(answer, checksum, content));
                                    seen.Add(checksum);
                                    return take(content);
                                  }));
    if (!checksum_) checksum_ = seen;
    return kind == MessageKind::kFindSimilar || seen == checksum_ ? absl::OkStatus()
                                                                  : input::ChangedBetweenReadings();
  }

  input::Schema schema_;
  ShardRunner run_;
  ScanSettings settings_;
  std::optional<Checksum> checksum_;
  std::optional<CellTable> whole_;
};

std::string BytesOf(const CellTable& table) {
  std::string bytes;
  table.AppendTo(bytes);
  return bytes;
}

absl::StatusOr<std::string> FetchFrom(Pass& pass, std::string_view body) {
  std::vector<Fingerprint> wanted;
  CURVESUM_RETURN_IF_ERROR(Decode(body, wanted));
  FoundElements found;
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<Occurrences> occurrences,
                            pass.Fetch(wanted, [&](size_t index, std::string_view element) {
                              found.emplace_back(index, element);
                              return absl::OkStatus();
                            }));
  std::string bytes;
  for (const auto& [index, element] : found)
    bytes += Encode(index, occurrences[index].copies, element);
  return bytes;
}

absl::StatusOr<std::string> Answer(Pass& pass, MemoryLimits memory, MessageKind kind,
                                   std::string_view body) {
  if (kind == MessageKind::kScan) {
    MultisetSum sum = pass.empty;
    CURVESUM_ASSIGN_OR_RETURN(const CellTable table, pass.Cells({}, memory.scan_cells(), &sum));
    return Encode(sum.digest().ToString(), BytesOf(table));
  }
  if (kind == MessageKind::kCells) {
    Partition partition;
    size_t cells = 0;
    CURVESUM_RETURN_IF_ERROR(Decode(body, partition, cells));
    CURVESUM_ASSIGN_OR_RETURN(const CellTable table, pass.Cells(partition, cells));
    return BytesOf(table);
  }
  if (kind == MessageKind::kFetch) return FetchFrom(pass, body);
  RowHashes rows;
  CURVESUM_RETURN_IF_ERROR(Decode(body, rows));
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<SimilarRow> found, pass.FindSimilar(rows));
  return Encode(found);
}

}  // namespace

std::unique_ptr<Side> SideOfShards(input::Schema schema, ShardRunner run) {
  return std::make_unique<ShardedSide>(std::move(schema), std::move(run));
}

absl::StatusOr<std::string> AnswerForShard(std::unique_ptr<input::Source> shard,
                                           std::string_view request, Control& control) {
  int version = 0;
  ScanSettings settings;
  int kind = 0;
  std::string_view body;
  if (!Decode(request, version, settings, kind, body).ok() || version != kProtocolVersion) {
    return absl::InvalidArgumentError(
        "the driver and the executors have different releases of curvesum");
  }
  CURVESUM_ASSIGN_OR_RETURN(shard, input::Adjusted(std::move(shard), settings.adjustment));
  CURVESUM_ASSIGN_OR_RETURN(const MultisetSum empty,
                            sketch::EmptySum(settings.suite, settings.domain));
  Pass pass = {*shard, empty, /*threads=*/1, control};
  CURVESUM_ASSIGN_OR_RETURN(const std::string content,
                            Answer(pass, settings.memory, static_cast<MessageKind>(kind), body));
  return Encode(pass.checksum, content);
}

}  // namespace curvesum::verify
