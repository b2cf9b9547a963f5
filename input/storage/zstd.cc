#include <zstd.h>
#include <zstd_errors.h>

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/input/storage/decoder.h"

namespace curvesum::input {
namespace {

class ZstdDecoder final : public Decoder {
 public:
  ~ZstdDecoder() override { ZSTD_freeDCtx(context_); }

  absl::Status Decode(std::string_view& in, std::span<char>& out) override {
    if (context_ == nullptr) return OutOfMemory();
    if (between_frames_ && in.empty()) return absl::OkStatus();
    ZSTD_inBuffer from = {.src = in.data(), .size = in.size(), .pos = 0};
    ZSTD_outBuffer to = {.dst = out.data(), .size = out.size(), .pos = 0};
    const size_t result = ZSTD_decompressStream(context_, &to, &from);
    offset_ += from.pos;
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    between_frames_ = result == 0;
    if (ZSTD_isError(result) == 0) return absl::OkStatus();
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge) {
      return absl::ResourceExhaustedError(
          "the zstd data needs a window over the limit of 128 MiB; pipe it through "
          "`zstd -dc --long=31`");
    }
    return absl::DataLossError(absl::StrCat("the zstd data is corrupt after byte ", offset_, " (",
                                            ZSTD_getErrorName(result), ")"));
  }

  absl::Status Finish() const override {
    if (between_frames_) return absl::OkStatus();
    return absl::DataLossError(absl::StrCat("the zstd data is cut short at byte ", offset_));
  }

 private:
  ZSTD_DCtx* context_ = ZSTD_createDCtx();
  bool between_frames_ = false;
  uint64_t offset_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> NewZstdDecoder() { return std::make_unique<ZstdDecoder>(); }

}  // namespace curvesum::input
