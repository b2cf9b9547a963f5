#ifndef CURVESUM_VERIFY_SIDES_SOURCE_SIDE_H_
#define CURVESUM_VERIFY_SIDES_SOURCE_SIDE_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/bucket_store.h"
#include "curvesum/base/control.h"
#include "curvesum/input/source.h"
#include "curvesum/verify/sides/passes.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// A source on this machine, which it reads once for each request. A reading that disagrees with the
// first is an error.
class SourceSide : public Side {
 public:
  using Opener = std::function<absl::StatusOr<std::unique_ptr<input::Source>>(
      const input::InputOptions&, int threads)>;

  SourceSide(Opener open, bool needs_calling_thread, Control& control)
      : open_(std::move(open)), needs_calling_thread_(needs_calling_thread), control_(control) {}

  Traits traits() const override { return {.needs_calling_thread = needs_calling_thread_}; }
  absl::StatusOr<input::Schema> Open(const input::InputOptions& options, int threads) override;
  absl::StatusOr<ScanResult> Scan(const ScanSettings& settings) override;
  absl::StatusOr<sketch::CellTable> Cells(Partition partition, size_t cells,
                                          const sketch::CellTable* fold) override;
  absl::StatusOr<std::vector<SimilarRow>> FindSimilar(const RowHashes& rows) override;
  absl::StatusOr<std::vector<Occurrences>> Fetch(std::span<const Fingerprint> wanted,
                                                 const ElementSink& sink) override;

 private:
  Pass NewPass() { return {*source_, *empty_, threads_, control_}; }
  absl::Status RequireUnchanged(const Pass& pass) const;
  absl::Status CopyFingerprints(int bits);
  absl::StatusOr<sketch::CellTable> CellsFromCopy(Partition partition, size_t cells) const;

  Opener open_;
  bool needs_calling_thread_;
  Control& control_;
  std::unique_ptr<input::Source> source_;
  std::optional<MultisetSum> empty_;
  MemoryLimits memory_;
  int threads_ = 1;
  int threads_alone_ = 1;
  Checksum checksum_;
  PartIndex index_;
  std::optional<sketch::CellTable> whole_;   // The largest table of all the elements so far.
  std::optional<BucketStore> fingerprints_;  // By partition, once many partitions are needed.
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_SOURCE_SIDE_H_
