#include "curvesum/cli/input/unpack/unpack.h"

#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/cli/input/buffer.h"
#include "curvesum/cli/input/unpack/decoder.h"

namespace curvesum::cli {
namespace {

constexpr size_t kMagicBytes = 4;
constexpr std::string_view kUtf8Bom = "\xef\xbb\xbf";
constexpr size_t kChunkBytes = size_t{64} << 10;

// A file that was packed twice must agree with a pipe that unpacks it once. But an archive can
// hold itself.
constexpr int kMaxLayers = 4;

class DecodedSource final : public ByteSource {
 public:
  DecodedSource(std::unique_ptr<ByteSource> source, std::unique_ptr<Decoder> decoder)
      : source_(std::move(source)), decoder_(std::move(decoder)) {
    if (!chunk_.Reserve(kChunkBytes)) error_ = absl::ResourceExhaustedError("out of memory");
  }

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    std::span<char> room = out;
    while (error_.ok()) {
      error_ = decoder_->Decode(in_, room);
      if (room.size() < out.size()) return out.size() - room.size();
      if (!error_.ok() || !in_.empty()) continue;
      const absl::StatusOr<size_t> got = source_->Read({chunk_.data(), kChunkBytes});
      if (!got.ok()) return got.status();
      in_ = {chunk_.data(), *got};
      if (in_.empty()) error_ = decoder_->Finish();
      if (in_.empty() && error_.ok()) return 0;
    }
    return error_;
  }

 private:
  std::unique_ptr<ByteSource> source_;
  std::unique_ptr<Decoder> decoder_;
  Buffer chunk_;
  std::string_view in_;  // The part of chunk_ that the decoder has yet to take.
  absl::Status error_;
};

// A stream may open with a skippable frame (RFC 8878, section 3.1.2), as those of pzstd do.
bool IsZstd(std::string_view head) {
  return head == "\x28\xb5\x2f\xfd" ||
         (head.size() == kMagicBytes && (head[0] & 0xf0) == 0x50 && head.ends_with("\x2a\x4d\x18"));
}

// Null for plain text.
std::unique_ptr<Decoder> DecoderFor(std::string_view head) {
  if (head.starts_with("\x1f\x8b")) return NewGzipDecoder();
  if (IsZstd(head)) return NewZstdDecoder();
  if (head.starts_with("\xff\xfe")) return NewUtf16Decoder(/*big_endian=*/false);
  if (head.starts_with("\xfe\xff")) return NewUtf16Decoder(/*big_endian=*/true);
  return nullptr;
}

}  // namespace

absl::StatusOr<std::unique_ptr<ByteSource>> Unpack(std::unique_ptr<ByteSource> source) {
  for (int layers = 0; layers <= kMaxLayers; ++layers) {
    auto peekable = std::make_unique<PeekSource>(std::move(source));
    const absl::StatusOr<std::string_view> head = peekable->Peek(kMagicBytes);
    if (!head.ok()) return head.status();
    std::unique_ptr<Decoder> decoder = DecoderFor(*head);
    if (decoder == nullptr) {
      if (head->starts_with(kUtf8Bom)) peekable->Skip(kUtf8Bom.size());
      return peekable;
    }
    source = std::make_unique<DecodedSource>(std::move(peekable), std::move(decoder));
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "packed in more than ", kMaxLayers, " layers; pass --raw to hash its bytes as they are"));
}

}  // namespace curvesum::cli
