// What a diff asks of each of the two things that it compares.

#ifndef CURVESUM_VERIFY_SIDES_SIDE_H_
#define CURVESUM_VERIFY_SIDES_SIDE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/base/interface.h"
#include "curvesum/hash/fingerprint.h"
#include "curvesum/hash/suite.h"
#include "curvesum/input/adjusted_source.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/feed.h"
#include "curvesum/input/options/flags.h"
#include "curvesum/input/source.h"
#include "curvesum/sketch/cell_table.h"
#include "curvesum/verify/sides/limits.h"
#include "curvesum/verify/sides/similarity.h"

namespace curvesum::verify {

inline constexpr std::array<std::string_view, 2> kSideNames = {"left", "right"};

// What a sketch fixes, which the other side must then follow.
struct StoredSketch {
  Suite suite;
  std::string domain;
  size_t cells = 0;
  std::optional<input::Flags> flags = {};  // If it was made from a file.
  bool has_schema = false;
  bool is_table = false;
};

struct ScanSettings {
  Suite suite;
  std::string domain;
  input::Adjustment adjustment = {};
  MemoryLimits memory = {};
  int threads = 0;        // Or 0 for all the cores of the side's own machine.
  int threads_alone = 0;  // For a step in which the other side rests. It does not cross a link.
};

struct ScanResult {
  std::string digest;  // As text.
  int64_t elements = 0;
  std::vector<std::string> warnings = {};
  std::vector<std::string> unseen_columns = {};  // As in ReadResult.
};

// The fingerprints whose first word has `index` as its top `bits`.
struct Partition {
  static constexpr int kMostBits = 28;
  // With more bits than these, a source keeps its fingerprints and is not read for each partition.
  static constexpr int kRereadBits = 2;

  int bits = 0;
  uint64_t index = 0;

  static uint64_t IndexOf(const Fingerprint& fingerprint, int bits) {
    return fingerprint.words[0] >> 1 >> (63 - bits);
  }
  bool Holds(const Fingerprint& fingerprint) const { return IndexOf(fingerprint, bits) == index; }
};

// Where a side has an element.
struct Occurrences {
  uint64_t copies = 0;
  std::array<uint64_t, 4> origins = {};  // Of the first few copies, in order, and then zeros.
  uint64_t alike = 0;  // If the reading is exact, the copies that are as the one that was given.

  void Add(uint64_t origin) {
    ++copies;
    for (uint64_t& kept : origins) {
      if (origin != 0 && (kept == 0 || origin < kept)) std::swap(kept, origin);
    }
  }
};

// Takes the element of wanted fingerprint number `index`. If the flags ask for an exact reading,
// `exact` is that of input::RowDetails. Calls never overlap.
using ElementSink =
    std::function<absl::Status(size_t index, std::string_view element, std::string_view exact)>;

// The row that is most like another.
struct SimilarRow {
  uint64_t common_values = 0;  // With one more for the key. 0 if no row was found.
  Fingerprint fingerprint = {};
};

struct Side;

// Lists the tables of a database, a folder or a file of sketches.
class TableLister : public Interface {
 public:
  virtual absl::StatusOr<input::TableList> Tables() = 0;
  // For a name from the list. Its side is used before the next is asked for.
  virtual absl::StatusOr<Side> Table(const std::string& name) = 0;
};

// Sums up one table. The methods are called in their order here, and the last may be repeated.
// So may the first, for a database.
class Summariser : public Interface {
 public:
  // The flags are valid, and matter only to data. `threads` is as in ScanSettings.
  virtual absl::StatusOr<input::Schema> Open(const input::Flags& flags, int threads) = 0;
  virtual absl::StatusOr<ScanResult> Scan(const ScanSettings& settings, Control& control) = 0;
  // The sketch's cells for a partition. `fold` is null, or what an earlier call gave for it with
  // fewer. On a local side, once one call has had more than Partition::kRereadBits, later ones that
  // do may overlap.
  virtual absl::StatusOr<sketch::CellTable> Cells(Partition partition, size_t cells,
                                                  const sketch::CellTable* fold) = 0;
};

// Reads rows again, once their table has been scanned.
class RowFetcher : public Interface {
 public:
  // For each of `rows`, the row that has its key or most of its values.
  virtual absl::StatusOr<std::vector<SimilarRow>> FindSimilar(const RowHashes& rows) = 0;
  // Gives `sink` each wanted element that the side has, once. The fingerprints are distinct.
  virtual absl::StatusOr<std::vector<Occurrences>> Fetch(std::span<const Fingerprint> wanted,
                                                         const ElementSink& sink) = 0;
};

// Gives every row again, for work that would otherwise fetch most of them.
class RowStreamer : public Interface {
 public:
  // Does not check that the rows are still those that were scanned.
  virtual absl::Status ReadAll(const input::NewSink& new_sink) = 0;
};

// Which rows of a live table are wanted.
struct KeyQuery {
  std::vector<size_t> key = {};        // Its columns, in rising order.
  std::vector<std::string> keys = {};  // Each has those fields of a record, and none is here twice.
  bool of_copy = false;
  bool fresh = true;     // Or else they are read in the snapshot of the scan.
  bool by_scan = false;  // Whether all rows are read, since the server cannot find these.
  bool outside = false;  // Whether they are among the rows that --where leaves out.
};

// The copies of one record.
struct FoundRow {
  size_t key = 0;  // Its index in the query.
  std::string element = {};
  std::string exact = {};  // These two are as for a RowFetcher.
  uint64_t alike = 0;
  uint64_t copies = 0;
  uint64_t version = 0;  // The sum of theirs.
};

// One look at a live table.
struct Look {
  std::vector<input::Feed> feeds = {};  // As a new snapshot has them.
  std::vector<FoundRow> rows = {};      // Sorted by key, and then by element.
  bool written = false;
};

// Follows a table of a database through many snapshots.
class LiveTable : public Interface {
 public:
  enum class Step : uint8_t {
    // Starts a snapshot of only this table, which is then to be opened and scanned. It may follow
    // any failure.
    kBeginAsSource,
    kBeginAsCopy,
    kEnd,           // Lets go of the snapshot and the table's lock.
    kAskIfWritten,  // Whether its server was written to meanwhile.
  };
  virtual absl::StatusOr<Look> Take(Step step) = 0;

  // For a table that has been scanned. A fresh snapshot is ended at once, and tried a few times.
  virtual absl::StatusOr<Look> LookUp(const KeyQuery& query) = 0;
};

// Whether a new snapshot may mend the failure, as when a standby has cancelled a read.
inline bool IsPassing(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsAborted(status);
}
inline constexpr int kMostTries = 8;

// Data, a sketch or another machine. A pointer is null for what the side cannot do. Errors do not
// give its name.
struct Side {
  input::DatasetInfo info = {};
  std::shared_ptr<TableLister> tables = {};
  std::shared_ptr<Summariser> summariser = {};
  std::shared_ptr<RowFetcher> rows = {};
  std::optional<StoredSketch> sketch = {};       // A sketch has no rows, and no partitions.
  std::shared_ptr<input::Dataset> dataset = {};  // Set if this machine's cores read it.
  std::shared_ptr<RowStreamer> all_rows = {};
  std::shared_ptr<LiveTable> live = {};

  bool needs_calling_thread() const { return info.kind == input::DatasetInfo::Kind::kMemory; }
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_SIDE_H_
