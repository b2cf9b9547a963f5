#include <isa-l/igzip_lib.h>

#include <array>

#include "curvesum/input/storage/inflater.h"

namespace curvesum::input {
namespace {

absl::Status Damage(int code) {
  switch (code) {
    case ISAL_INVALID_WRAPPER:
      return absl::DataLossError("incorrect header");
    case ISAL_UNSUPPORTED_METHOD:
      return absl::DataLossError("unknown compression method");
    case ISAL_INCORRECT_CHECKSUM:
      return absl::DataLossError("incorrect checksum or length");
    default:
      return absl::DataLossError("invalid compressed data");
  }
}

class IsalInflater final : public Inflater {
 public:
  IsalInflater() { StartMember(); }

  absl::StatusOr<bool> Inflate(std::string_view& in, std::span<char>& out) override {
    if (!HasGzipStart(in)) return Damage(ISAL_INVALID_WRAPPER);
    // The library does not write to its input.
    state_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(in.data()));
    state_.avail_in = in.size();
    state_.next_out = reinterpret_cast<uint8_t*>(out.data());
    state_.avail_out = out.size();
    // isal_inflate can read the header too, but only if it comes in one piece.
    int result =
        in_header_ && !in.empty() ? isal_read_gzip_header(&state_, &header_) : ISAL_END_INPUT;
    in_header_ = in_header_ && result != ISAL_DECOMP_OK;
    if (!in_header_) result = isal_inflate(&state_);
    // In corrupt data the library can count on past the end of the input, to below zero.
    if (state_.avail_in > in.size()) state_.avail_in = 0;
    taken_ += in.size() - state_.avail_in;
    in.remove_prefix(in.size() - state_.avail_in);
    out = out.last(state_.avail_out);
    if (result != ISAL_DECOMP_OK && result != ISAL_END_INPUT) return Damage(result);
    if (state_.block_state != ISAL_BLOCK_FINISH) return false;
    StartMember();
    return true;
  }

 private:
  void StartMember() {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    isal_gzip_header_init(&header_);
    in_header_ = true;
    taken_ = 0;
  }

  // The library ignores the reserved flags, which RFC 1952 says must be refused. And it would call
  // a few stray bytes after the last member a header that is cut short.
  bool HasGzipStart(std::string_view in) const {
    for (size_t i = 0; i < in.size() && taken_ + i < 4; ++i) {
      constexpr std::array<uint8_t, 4> kMasks = {0xff, 0xff, 0, 0xe0};
      constexpr std::array<uint8_t, 4> kBits = {0x1f, 0x8b, 0, 0};
      if ((in[i] & kMasks[taken_ + i]) != kBits[taken_ + i]) return false;
    }
    return true;
  }

  inflate_state state_ = {};
  isal_gzip_header header_ = {};
  bool in_header_ = true;
  uint64_t taken_ = 0;  // of this member
};

}  // namespace

std::unique_ptr<Inflater> NewInflater() { return std::make_unique<IsalInflater>(); }

}  // namespace curvesum::input
