#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "absl/strings/str_cat.h"
#include "curvesum/cli/input/unpack/decoder.h"

namespace curvesum::cli {
namespace {

constexpr int kGzipOnly = 16;  // Added to the window's size.

uInt Clamp(size_t size) { return std::min<size_t>(size, std::numeric_limits<uInt>::max()); }

class GzipDecoder final : public Decoder {
 public:
  GzipDecoder() : ready_(inflateInit2(&stream_, MAX_WBITS + kGzipOnly) == Z_OK) {}
  ~GzipDecoder() override { inflateEnd(&stream_); }

  absl::Status Decode(std::string_view& in, std::span<char>& out) override {
    if (!ready_) return absl::ResourceExhaustedError("out of memory");
    if (between_members_) {
      if (in.empty()) return absl::OkStatus();
      inflateReset(&stream_);
    }
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = Clamp(in.size());
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = Clamp(out.size());
    const int result = inflate(&stream_, Z_NO_FLUSH);
    const size_t taken = Clamp(in.size()) - stream_.avail_in;
    offset_ += taken;
    in.remove_prefix(taken);
    out = out.subspan(Clamp(out.size()) - stream_.avail_out);
    between_members_ = result == Z_STREAM_END;
    if (result == Z_OK || result == Z_STREAM_END || result == Z_BUF_ERROR) return absl::OkStatus();
    return absl::DataLossError(absl::StrCat("the gzip data is corrupt near byte ", offset_, " (",
                                            stream_.msg != nullptr ? stream_.msg : zError(result),
                                            ")"));
  }

  absl::Status Finish() const override {
    if (between_members_) return absl::OkStatus();
    return absl::DataLossError(absl::StrCat("the gzip data is cut short at byte ", offset_));
  }

 private:
  z_stream stream_{};
  bool ready_;
  bool between_members_ = false;
  uint64_t offset_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> NewGzipDecoder() { return std::make_unique<GzipDecoder>(); }

}  // namespace curvesum::cli
