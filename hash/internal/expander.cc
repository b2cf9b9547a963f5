#include "curvesum/hash/internal/expander.h"

#include <string>

#include "curvesum/hash/internal/blake3.h"
#include "curvesum/hash/internal/xmd_expander.h"

namespace curvesum::internal {
namespace {

class Blake3Expander final : public Expander {
 public:
  Blake3Expander(Backend backend, std::string_view tag, size_t length)
      : Expander(length), keyed_(Blake3::Keyed(backend, KeyFor(backend, tag, length))) {}

  void Expand(std::span<const std::string_view> messages, Width width,
              uint64_t* out) const override {
    keyed_.Hash(messages, width, words(), out);
  }

  // One chunk goes straight to the kernel.
  bool HasSmallFrames(size_t size) const override { return size <= kBlake3ChunkBytes; }

 private:
  static Blake3::Key KeyFor(Backend backend, std::string_view tag, size_t length) {
    std::string material = {static_cast<char>(length >> 8), static_cast<char>(length)};
    material += tag;
    return Blake3::DeriveKey(backend, "curvesum v1 expand").HashToKey(material);
  }

  Blake3 keyed_;
};

}  // namespace

std::unique_ptr<const Expander> Expander::Create(HashFunction hash, Backend backend,
                                                 std::string_view tag, size_t length) {
  CURVESUM_CHECK(!tag.empty() && tag.size() <= kMaxTagBytes && length >= 1 && length <= 255);
  if (hash != HashFunction::kBlake3) return MakeXmdExpander(hash, backend, tag, length);
  return std::make_unique<Blake3Expander>(backend, tag, length);
}

}  // namespace curvesum::internal
