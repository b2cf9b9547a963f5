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

std::string_view Packing(std::string_view bytes) {
  if (bytes.starts_with("\x1f\x8b")) return "gzip";
  if (bytes.starts_with("\x28\xb5\x2f\xfd")) return "zstd";
  if (bytes.size() >= 4 && bytes[0] >= 'P' && bytes[0] <= '_' && bytes.substr(1, 3) == "*M\x18") {
    return "zstd";
  }
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ? "UTF-16" : "";
}

}  // namespace

std::unique_ptr<ByteSource> StringSource(std::string_view bytes, size_t step, absl::Status end) {
  return std::make_unique<SteppedSource>(bytes, step, std::move(end));
}

Outcome ReadNaively(std::string_view bytes, const InputOptions& options) {
  const bool nul = options.format == Format::kNul;
  const bool text = !nul && !options.raw;
  if (text && !Packing(bytes).empty()) {
    return Failure(absl::StrCat(Packing(bytes), " input is not supported"));
  }
  if (text && bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);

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
  const absl::StatusOr<uint64_t> count = ReadElements(std::move(source), options, schedule, [&] {
    return [&share = shares.emplace_back()](std::span<const std::string_view> batch) {
      share.insert(share.end(), batch.begin(), batch.end());
      return absl::OkStatus();
    };
  });
  if (!count.ok()) {
    const std::string_view message = count.status().message();
    return Failure(message.substr(0, message.find(':')));
  }
  Outcome outcome;
  for (const std::vector<std::string>& share : shares) {
    outcome.elements.insert(outcome.elements.end(), share.begin(), share.end());
  }
  if (outcome.elements.size() != *count) return Failure("wrong count");
  std::ranges::sort(outcome.elements);
  return outcome;
}

}  // namespace curvesum::cli
