// The work behind each of a side's methods, for a source on this machine.

#ifndef CURVESUM_VERIFY_SIDES_PASSES_H_
#define CURVESUM_VERIFY_SIDES_PASSES_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/input/source.h"
#include "curvesum/sketch/cell_table.h"
#include "curvesum/verify/sides/part_index.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// One reading of a source. After a method has succeeded, `checksum` and `read` tell what it saw.
struct Pass {
  using FingerprintSink = std::function<absl::Status(const input::Batch&, std::span<Fingerprint>)>;

  input::Source& source;
  const MultisetSum& empty;
  int threads;
  Control& control;
  PartIndex* index = nullptr;                 // If set, it is told of each element.
  const std::set<uint64_t>* parts = nullptr;  // If set, only these are read.
  bool exact = false;                         // Whether Fetch gives the rows' details too.
  Checksum checksum = {};
  input::ReadResult read = {};

  // Gives each batch with its fingerprints to one thread's sink, and adds it to `sum` if there is
  // one.
  absl::Status Run(bool origins, MultisetSum* sum,
                   const std::function<FingerprintSink()>& new_sink);

  absl::StatusOr<sketch::CellTable> Cells(Partition partition, size_t cells,
                                          MultisetSum* sum = nullptr);
  // The same for all the elements. A source that may have changed meanwhile is read twice.
  absl::StatusOr<sketch::CellTable> Sketch(size_t cells, MultisetSum& sum);

  absl::StatusOr<std::vector<Occurrences>> Fetch(std::span<const Fingerprint> wanted,
                                                 const ElementSink& sink);

  // It takes no checksum.
  absl::StatusOr<std::vector<SimilarRow>> FindSimilar(const RowHashes& rows);
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_PASSES_H_
