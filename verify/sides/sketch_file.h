#ifndef CURVESUM_VERIFY_SIDES_SKETCH_FILE_H_
#define CURVESUM_VERIFY_SIDES_SKETCH_FILE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/options/flags.h"
#include "curvesum/input/source.h"
#include "curvesum/input/storage/file.h"
#include "curvesum/sketch/contents.h"

namespace curvesum::verify {

// A file can hold the sketches of a database's tables, end to end.
struct SketchedTable {
  std::string name;
  uint64_t tables;          // In the file, so that a cut between two shows.
  std::string schema = {};  // As in a manifest.
};

// A sketch, with what its notes say.
struct DescribedSketch {
  sketch::Contents contents;
  std::optional<input::Schema> schema = {};  // None if the C++ library made it.
  std::optional<input::Flags> flags = {};    // Only if it was made from a dataset.
  std::optional<SketchedTable> table = {};

  static absl::StatusOr<DescribedSketch> Parse(std::string_view bytes);
  absl::StatusOr<std::string> Serialize() const;

  // Adds the sketch of another shard. Fails, and changes nothing, unless it has the same suite,
  // domain and columns.
  absl::Status Merge(const DescribedSketch& other);

  // Its bytes without the notes that release 0.2 did not write, so that equal data gives equal
  // bytes in any release.
  absl::StatusOr<std::string> ComparableBytes() const;
};

// None if `file` is null, or is not meant as a sketch. Fails quickly on one that has more than
// `most_cells`, or on several that take the memory of four times as many.
absl::StatusOr<std::vector<DescribedSketch>> ReadSketches(input::File* file, size_t most_cells);

// Whether the file is meant as a sketch: its first bytes are the magic, or are so but for a cut or
// for one damaged byte. A packed sketch is an error.
absl::StatusOr<bool> StartsLikeASketch(input::File& file);

// The notes from which Parse gets these back.
std::string NotesOf(const input::Schema& schema, const std::optional<input::Flags>& flags,
                    const std::optional<SketchedTable>& table = {});

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_SKETCH_FILE_H_
