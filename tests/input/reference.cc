#include "curvesum/tests/input/reference.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "curvesum/base/status.h"
#include "curvesum/input/file_source.h"
#include "curvesum/input/formats/delimited/foreign_format.h"

namespace curvesum::input {
namespace {

class SteppedStream final : public ByteStream {
 public:
  SteppedStream(std::string_view bytes, size_t step, absl::Status end)
      : bytes_(bytes), step_(step), end_(std::move(end)) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    if (ended_ || out.empty()) std::abort();  // The caller broke ByteStream's contract.
    ended_ = bytes_.empty();
    if (ended_ && !end_.ok()) return end_;
    const size_t size = bytes_.copy(out.data(), std::min(step_, out.size()));
    bytes_.remove_prefix(size);
    return size;
  }

 private:
  std::string_view bytes_;
  size_t step_;
  absl::Status end_;
  bool ended_ = false;
};

Outcome Failure(std::string_view error) { return {{}, std::string(error)}; }

bool IsPacked(std::string_view bytes) {
  const bool skippable_frame =
      bytes.size() >= 4 && bytes[0] >= 'P' && bytes[0] <= '_' && bytes.substr(1, 3) == "*M\x18";
  return skippable_frame || bytes.starts_with("\x1f\x8b") ||
         bytes.starts_with("\x28\xb5\x2f\xfd") || bytes.starts_with("\xff\xfe") ||
         bytes.starts_with("\xfe\xff");
}

std::string_view WithoutBom(std::string_view bytes, const InputOptions& options) {
  return options.unpacks() ? absl::StripPrefix(bytes, "\xef\xbb\xbf") : bytes;
}

}  // namespace

std::unique_ptr<ByteStream> StringStream(std::string_view bytes, size_t step, absl::Status end) {
  return std::make_unique<SteppedStream>(bytes, step, std::move(end));
}

bool IsBeyondNaiveReader(std::string_view bytes, const InputOptions& options) {
  return (options.unpacks() && IsPacked(bytes)) ||
         (options.is_table() && !RefuseForeignFormat(WithoutBom(bytes, options)).ok()) ||
         (options.format == Format::kCsv && WithoutBom(bytes, options).starts_with("sep="));
}

Outcome ReadNaively(std::string_view bytes, const InputOptions& options) {
  bytes = WithoutBom(bytes, options);
  if (options.is_table()) return ReadTableNaively(bytes, options);
  const bool nul = options.format == Format::kNul;
  const bool text = !nul && !options.raw;
  std::vector<std::string_view> lines = absl::StrSplit(bytes, nul ? '\0' : '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  Outcome outcome;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (text && lines[i].ends_with('\r')) lines[i].remove_suffix(1);
    std::string element(lines[i]);
    if ((options.format == Format::kHex && !absl::HexStringToBytes(lines[i], &element)) ||
        element.size() > options.max_element_bytes) {
      return Failure(absl::StrCat(nul ? "element " : "line ", i + 1));
    }
    if (!element.empty() || !options.skip_blank) outcome.Add(i + 1, element);
  }
  return outcome;
}

absl::StatusOr<ReadResult> ReadStream(std::unique_ptr<ByteStream> stream,
                                      const InputOptions& options, const ReadOptions& reading,
                                      const NewSink& new_sink) {
  CURVESUM_ASSIGN_OR_RETURN(const auto started,
                            StartTextPass(std::move(stream), options, reading.block_bytes));
  return started->Finish(reading, new_sink);
}

Outcome ReadReally(std::unique_ptr<ByteStream> stream, const InputOptions& options,
                   ReadOptions reading) {
  reading.origins = true;
  std::mutex mutex;
  Outcome outcome;
  const absl::StatusOr<ReadResult> read = ReadStream(std::move(stream), options, reading, [&] {
    return [&](const Batch& batch) {
      const std::scoped_lock lock(mutex);
      for (size_t i = 0; i < batch.elements.size(); ++i)
        outcome.Add(batch.origins[i], batch.elements[i]);
      return absl::OkStatus();
    };
  });
  if (!read.ok()) {
    const std::string_view message = read.status().message();
    return Failure(message.substr(0, message.find(':')));
  }
  return outcome.elements.size() == read->elements ? outcome : Failure("wrong count");
}

}  // namespace curvesum::input
