#include "curvesum/input/formats/parquet/parquet_table.h"

#include <fcntl.h>

#include <cerrno>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/descriptor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/plugins/plugin.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/input/storage/unpack.h"

namespace curvesum::input {
namespace {

constexpr std::string_view kMagic = "PAR1";

absl::StatusOr<Descriptor> CopyOf(ByteStream& stream) {
  CURVESUM_ASSIGN_OR_RETURN(Descriptor copy, OpenTemporaryFile());
  std::string bytes(size_t{256} << 10, '\0');
  while (true) {
    CURVESUM_ASSIGN_OR_RETURN(const size_t size, stream.Read(bytes));
    if (size == 0) return copy;
    if (!WriteAll(copy.number(), {bytes.data(), size})) {
      return absl::ErrnoToStatus(errno, "cannot keep a copy in a temporary file (see TMPDIR)");
    }
  }
}

absl::StatusOr<std::unique_ptr<TypedTable>> OpenAt(int descriptor, bool narrow) {
  CURVESUM_ASSIGN_OR_RETURN(ParquetPlugin* const open, LoadPlugin<ParquetPlugin>("parquet"));
  const int own = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (own < 0) return absl::ErrnoToStatus(errno, "cannot open");
  return open(own, narrow);
}

}  // namespace

absl::StatusOr<std::unique_ptr<TypedTable>> OpenParquetTable(File& file, bool narrow) {
  if (file.seekable_descriptor() >= 0) {
    PeekStream plain(file.NewStream());
    CURVESUM_ASSIGN_OR_RETURN(const std::string_view head, plain.Peek(kMagic.size()));
    if (head.starts_with(kMagic)) return OpenAt(file.seekable_descriptor(), narrow);
  }
  CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<PeekStream> bytes, Decompress(file.NewStream()));
  CURVESUM_ASSIGN_OR_RETURN(const std::string_view head, bytes->Peek(kMagic.size()));
  if (head.starts_with("PARE"))
    return absl::InvalidArgumentError("this Parquet file is encrypted, which is not supported");
  if (!head.starts_with(kMagic)) {
    return absl::InvalidArgumentError(head.empty() ? "it is empty, which no Parquet file is"
                                                   : "this is not Parquet; check --format");
  }
  CURVESUM_ASSIGN_OR_RETURN(const Descriptor copy, CopyOf(*bytes));
  return OpenAt(copy.number(), narrow);
}

}  // namespace curvesum::input
