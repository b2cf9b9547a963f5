#define ZLIB_CONST

#include <zlib.h>

#include "curvesum/base/status.h"
#include "curvesum/input/storage/inflater.h"

namespace curvesum::input {
namespace {

constexpr int kGzipOnly = 16;  // Added to the window's size.

class ZlibInflater final : public Inflater {
 public:
  ZlibInflater() : ready_(inflateInit2(&stream_, MAX_WBITS + kGzipOnly) == Z_OK) {}
  ~ZlibInflater() override { inflateEnd(&stream_); }

  absl::StatusOr<bool> Inflate(std::string_view& in, std::span<char>& out) override {
    if (!ready_) return OutOfMemory();
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = out.size();
    const int result = inflate(&stream_, Z_NO_FLUSH);
    in.remove_prefix(in.size() - stream_.avail_in);
    out = out.last(stream_.avail_out);
    if (result == Z_OK || result == Z_BUF_ERROR) return false;
    if (result != Z_STREAM_END)
      return absl::DataLossError(stream_.msg != nullptr ? stream_.msg : zError(result));
    inflateReset(&stream_);
    return true;
  }

 private:
  z_stream stream_{};
  bool ready_;
};

}  // namespace

std::unique_ptr<Inflater> NewInflater() { return std::make_unique<ZlibInflater>(); }

}  // namespace curvesum::input
