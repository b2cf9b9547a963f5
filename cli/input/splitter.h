#ifndef CURVESUM_CLI_INPUT_SPLITTER_H_
#define CURVESUM_CLI_INPUT_SPLITTER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace curvesum::cli {

// Takes a batch of elements, whose bytes last until it returns. An error stops the reading.
using ElementSink = std::function<absl::Status(std::span<const std::string_view>)>;

// The most in a batch: a multiple of the library's own, and few enough to stay in cache.
inline constexpr size_t kBatchElements = 2048;

struct Counts {
  uint64_t elements = 0;
  std::vector<uint64_t> nulls = {};  // For each field of a table's records, in their order.
  uint64_t bare_empty_cells = 0;
  uint64_t quoted_empty_cells = 0;

  void Add(const Counts& other) {
    elements += other.elements;
    if (nulls.empty()) nulls.resize(other.nulls.size());
    for (size_t i = 0; i < other.nulls.size(); ++i) nulls[i] += other.nulls[i];
    bare_empty_cells += other.bare_empty_cells;
    quoted_empty_cells += other.quoted_empty_cells;
  }
};

struct SplitResult {
  uint64_t lines = 0;  // Those before the bad line, if there is one.
  Counts counts = {};
  absl::Status status = {};
  bool bad_line = false;  // Whether `status` is about the next line, rather than from the sink.
  // What to say of the next line, if there is one, after a block that marks the end of the data.
  absl::Status if_more = {};
};

// The rules of one format, for one input.
class Splitter {
 public:
  virtual ~Splitter() = default;

  // The length of the whole lines or rows that `text` starts with. After a result of 0, the next
  // call must pass the same text with more at its end. Calls must not overlap each other.
  virtual size_t WholePart(std::string_view text) = 0;

  // Gives the elements in `block` to `sink`, in order, up to the first bad one. The block holds
  // whole lines or rows, of which the last needs no line end. It must lie in a Buffer, and may be
  // overwritten. Calls may overlap any others.
  virtual SplitResult Split(std::span<char> block, const ElementSink& sink) const = 0;
};

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_SPLITTER_H_
