#include "curvesum/tests/cli/reference.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <list>
#include <memory>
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
#include "curvesum/cli/input/table/foreign_format.h"

namespace curvesum::cli {
namespace {

class SteppedSource final : public ByteSource {
 public:
  SteppedSource(std::string_view bytes, size_t step, absl::Status end)
      : bytes_(bytes), step_(step), end_(std::move(end)) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    if (ended_ || out.empty()) std::abort();  // The caller broke ByteSource's contract.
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

std::unique_ptr<ByteSource> StringSource(std::string_view bytes, size_t step, absl::Status end) {
  return std::make_unique<SteppedSource>(bytes, step, std::move(end));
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
    if (!element.empty() || !options.skip_blank) outcome.elements.push_back(element);
  }
  std::ranges::sort(outcome.elements);
  return outcome;
}

Outcome ReadReally(std::unique_ptr<ByteSource> source, const InputOptions& options,
                   const Schedule& schedule) {
  std::list<std::vector<std::string>> shares;
  const absl::StatusOr<InputSummary> read = ReadElements(std::move(source), options, schedule, [&] {
    return [&share = shares.emplace_back()](std::span<const std::string_view> batch) {
      share.insert(share.end(), batch.begin(), batch.end());
      return absl::OkStatus();
    };
  });
  if (!read.ok()) {
    const std::string_view message = read.status().message();
    return Failure(message.substr(0, message.find(':')));
  }
  Outcome outcome;
  for (const std::vector<std::string>& share : shares) {
    outcome.elements.insert(outcome.elements.end(), share.begin(), share.end());
  }
  if (outcome.elements.size() != read->counts.elements) return Failure("wrong count");
  std::ranges::sort(outcome.elements);
  return outcome;
}

}  // namespace curvesum::cli
