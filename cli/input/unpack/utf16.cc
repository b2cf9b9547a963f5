// Not iconv, which loads its converters at run time from files that small systems leave out.

#include <array>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "curvesum/cli/input/unpack/decoder.h"

namespace curvesum::cli {
namespace {

constexpr char32_t kHighSurrogates = 0xd800;
constexpr char32_t kLowSurrogates = 0xdc00;
constexpr char32_t kSurrogateBits = 0x3ff;

class Utf16Decoder final : public Decoder {
 public:
  explicit Utf16Decoder(bool big_endian) : big_endian_(big_endian) {}

  absl::Status Decode(std::string_view& in, std::span<char>& out) override {
    while (!out.empty()) {
      if (unwritten_ > 0) {
        out.front() = last_first_[--unwritten_];
        out = out.subspan(1);
        continue;
      }
      if (in.empty()) break;
      const char32_t byte = static_cast<uint8_t>(in.front());
      in.remove_prefix(1);
      if (++offset_ % 2 == 1) {
        first_byte_ = byte;
      } else if (!TakeUnit(big_endian_ ? first_byte_ << 8 | byte : byte << 8 | first_byte_)) {
        return absl::DataLossError(
            absl::StrCat("the UTF-16 text has half a surrogate pair near byte ", offset_));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Finish() const override {
    if (offset_ % 2 == 0 && high_surrogate_ == 0) return absl::OkStatus();
    return absl::DataLossError(absl::StrCat("the UTF-16 text is cut short at byte ", offset_));
  }

 private:
  bool TakeUnit(char32_t unit) {
    const char32_t kind = unit & ~kSurrogateBits;
    if ((kind == kLowSurrogates) != (high_surrogate_ != 0)) return false;
    if (kind == kLowSurrogates) {
      Encode(0x10000 + ((high_surrogate_ & kSurrogateBits) << 10 | (unit & kSurrogateBits)));
    } else if (kind != kHighSurrogates) {
      Encode(unit);
    }
    high_surrogate_ = kind == kHighSurrogates ? unit : 0;
    return true;
  }

  // Each continuation byte takes six bits, and one more from the room in the leading byte.
  void Encode(char32_t code) {
    char32_t lead = 0;
    for (char32_t room = 0x7f; code > room; code >>= 6) {
      last_first_[unwritten_++] = static_cast<char>(0x80 | (code & 0x3f));
      lead = lead >> 1 | 0xc0;
      room = 0x3f >> unwritten_;
    }
    last_first_[unwritten_++] = static_cast<char>(lead | code);
  }

  bool big_endian_;
  uint64_t offset_ = 0;
  char32_t first_byte_ = 0;
  char32_t high_surrogate_ = 0;
  std::array<char, 4> last_first_{};  // One character in UTF-8.
  size_t unwritten_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> NewUtf16Decoder(bool big_endian) {
  return std::make_unique<Utf16Decoder>(big_endian);
}

}  // namespace curvesum::cli
