#include "curvesum/cli/input/unpack.h"

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/cli/input/byte_source.h"

namespace curvesum::cli {
namespace {

constexpr size_t kMagicBytes = 4;
constexpr std::string_view kUtf8Bom = "\xef\xbb\xbf";

// Gives `head`, and then `rest` unless that is null.
class PrefixedSource final : public ByteSource {
 public:
  PrefixedSource(std::string_view head, std::unique_ptr<ByteSource> rest)
      : head_(head), rest_(std::move(rest)) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    if (head_.empty() && rest_ != nullptr) return rest_->Read(out);
    const size_t size = head_.copy(out.data(), out.size());
    head_.erase(0, size);
    return size;
  }

 private:
  std::string head_;
  std::unique_ptr<ByteSource> rest_;
};

// A stream may open with a skippable frame (RFC 8878, section 3.1.2), as those of pzstd do.
bool IsZstd(std::string_view head) {
  return head == "\x28\xb5\x2f\xfd" ||
         (head.size() == kMagicBytes && (head[0] & 0xf0) == 0x50 && head.ends_with("\x2a\x4d\x18"));
}

absl::Status Refuse(std::string_view packing, std::string_view unpacker) {
  return absl::UnimplementedError(
      absl::StrCat(packing, " input is not supported: pipe it through `", unpacker,
                   "`, or pass --raw to hash its bytes as they are"));
}

}  // namespace

absl::StatusOr<std::unique_ptr<ByteSource>> Unpack(std::unique_ptr<ByteSource> source) {
  std::array<char, kMagicBytes> bytes{};
  size_t size = 0;
  while (size < bytes.size() && source != nullptr) {
    const absl::StatusOr<size_t> got = source->Read(std::span(bytes).subspan(size));
    if (!got.ok()) return got.status();
    if (*got == 0) source = nullptr;
    size += *got;
  }

  std::string_view head(bytes.data(), size);
  if (head.starts_with("\x1f\x8b")) return Refuse("gzip", "gzip -dc");
  if (IsZstd(head)) return Refuse("zstd", "zstd -dc");
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) {
    return Refuse("UTF-16", "iconv -f UTF-16 -t UTF-8");
  }
  if (head.starts_with(kUtf8Bom)) head.remove_prefix(kUtf8Bom.size());
  return std::make_unique<PrefixedSource>(head, std::move(source));
}

}  // namespace curvesum::cli
