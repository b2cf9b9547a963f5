#include "curvesum/input/formats/parquet/parquet_table.h"

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/plugins/plugin.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/input/storage/disk_file.h"
#include "curvesum/input/storage/unpack.h"

namespace curvesum::input {
namespace {

constexpr std::string_view kMagic = "PAR1";

absl::StatusOr<std::shared_ptr<RandomAccess>> Seekable(File& file) {
  if (file.is_seekable()) {
    file.Prefetch(File::Ends::kBoth);
    CURVESUM_ASSIGN_OR_RETURN(const std::string_view head, file.Peek(kMagic.size()));
    if (head == kMagic) return file.Seekable();
  }
  CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<PeekStream> bytes, Decompress(file.NewStream()));
  CURVESUM_ASSIGN_OR_RETURN(const std::string_view head, bytes->Peek(kMagic.size()));
  if (head.starts_with("PARE"))
    return absl::InvalidArgumentError("this Parquet file is encrypted, which is not supported");
  if (!head.starts_with(kMagic)) {
    return absl::InvalidArgumentError(head.empty() ? "it is empty, which no Parquet file is"
                                                   : "this is not Parquet; check --format");
  }
  return CopyToDisk(*bytes);
}

}  // namespace

absl::StatusOr<ParquetFile> ParquetFile::Open(File& file) {
  CURVESUM_ASSIGN_OR_RETURN(std::shared_ptr<RandomAccess> bytes, Seekable(file));
  CURVESUM_ASSIGN_OR_RETURN(const ParquetPlugin* plugin,
                            LoadPlugin<const ParquetPlugin>("parquet"));
  return ParquetFile(*plugin, std::move(bytes));
}

absl::StatusOr<std::unique_ptr<TypedTable>> ParquetFile::OpenTable(bool narrow) const {
  return plugin_->open(bytes_, narrow);
}

absl::StatusOr<std::unique_ptr<ParquetRewriter>> ParquetFile::Rewrite(
    ParquetChanges changes) const {
  return plugin_->rewrite(bytes_, std::move(changes));
}

}  // namespace curvesum::input
