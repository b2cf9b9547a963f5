// Our bytes as a file of Arrow's, and the fetching of row groups before they are read.

#ifndef CURVESUM_INPUT_FORMATS_PARQUET_ARROW_FILE_H_
#define CURVESUM_INPUT_FORMATS_PARQUET_ARROW_FILE_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "arrow/io/interfaces.h"
#include "curvesum/input/storage/random_access.h"
#include "parquet/metadata.h"

namespace curvesum::input {

using ArrowFile = std::shared_ptr<arrow::io::RandomAccessFile>;

// It can only be read at given places.
ArrowFile AsArrowFile(std::shared_ptr<RandomAccess> bytes);

// Where the first page of a column in a row group lies.
int64_t StartOf(const parquet::ColumnChunkMetaData& chunk);

// Gives the file for reading some leaves of one row group. If the bytes are remote, those of that
// group and of the next few are then on their way.
class GroupFiles {
 public:
  GroupFiles(std::shared_ptr<RandomAccess> bytes, std::shared_ptr<parquet::FileMetaData> metadata,
             std::vector<int> leaves)
      : bytes_(std::move(bytes)), metadata_(std::move(metadata)), leaves_(std::move(leaves)) {}

  // Any thread may call it, for the groups that are `wanted`, in about their order. The file is
  // for one thread at a time.
  ArrowFile For(int group, const std::function<bool(int group)>& wanted);
  // Comes before each reading but the first.
  void Restart();

 private:
  struct Fetching {
    std::shared_ptr<RandomAccess> bytes;
    uint64_t memory = 0;
  };

  Fetching Fetch(int group) const;

  const std::shared_ptr<RandomAccess> bytes_;
  const std::shared_ptr<parquet::FileMetaData> metadata_;
  const std::vector<int> leaves_;

  std::mutex mutex_;  // Guards the rest.
  std::map<int, Fetching> ahead_;
  int next_ = 0;  // The first group that has not been looked at.
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_PARQUET_ARROW_FILE_H_
