#ifndef CURVESUM_CLI_INPUT_TABLE_RECORD_BATCH_H_
#define CURVESUM_CLI_INPUT_TABLE_RECORD_BATCH_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/cli/input/buffer.h"
#include "curvesum/cli/input/splitter.h"
#include "curvesum/cli/input/table/columns.h"

namespace curvesum::cli {

// Turns rows into records, and gives them to a sink in batches.
class RecordBatch {
 public:
  // All the arguments must outlive the batch, which adds its elements and NULLs to `counts`.
  RecordBatch(std::span<const Column> columns, bool empty_as_null, const ElementSink& sink,
              Counts& counts);

  // `cells` are decoded, lie in Buffers, and have at most `bytes` in all. Fails on a value that is
  // not of its type.
  absl::Status Add(std::span<const std::string_view> cells, size_t bytes);

  // Hands over what is left. Returns the sink's first error, after which it was given nothing.
  const absl::Status& Flush();
  bool sink_failed() const { return !sink_status_.ok(); }

 private:
  std::span<const Column> columns_;
  bool empty_as_null_;
  const ElementSink& sink_;
  Counts& counts_;
  size_t room_beyond_cells_ = Buffer::kSlack;
  Buffer bytes_;
  size_t used_ = 0;
  std::vector<std::string_view> records_ = std::vector<std::string_view>(kBatchElements);
  size_t count_ = 0;
  absl::Status sink_status_;
};

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_TABLE_RECORD_BATCH_H_
