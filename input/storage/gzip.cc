#include <algorithm>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "curvesum/input/storage/decoder.h"
#include "curvesum/input/storage/inflater.h"

namespace curvesum::input {
namespace {

constexpr size_t kMostAtOnce = size_t{1} << 30;

class GzipDecoder final : public Decoder {
 public:
  absl::Status Decode(std::string_view& in, std::span<char>& out) override {
    if (between_members_) {
      // Tapes and block devices pad a file with zeros. A member after those would follow a hole.
      const size_t zeros = std::min(in.find_first_not_of('\0'), in.size());
      padded_ |= zeros > 0;
      offset_ += zeros;
      in.remove_prefix(zeros);
      if (in.empty()) return absl::OkStatus();
      if (padded_) return Corrupt("more follows the zeros after its end");
    }
    std::string_view unread = in.substr(0, kMostAtOnce);
    std::span<char> unwritten = out.first(std::min(out.size(), kMostAtOnce));
    const absl::StatusOr<bool> ended = inflater_->Inflate(unread, unwritten);
    offset_ += unread.data() - in.data();
    in.remove_prefix(unread.data() - in.data());
    out = out.subspan(unwritten.data() - out.data());
    between_members_ = ended.value_or(false);
    return absl::IsDataLoss(ended.status()) ? Corrupt(ended.status().message()) : ended.status();
  }

  absl::Status Finish() const override {
    if (between_members_) return absl::OkStatus();
    return absl::DataLossError(absl::StrCat("the gzip data is cut short at byte ", offset_));
  }

 private:
  absl::Status Corrupt(std::string_view how) const {
    return absl::DataLossError(
        absl::StrCat("the gzip data is corrupt near byte ", offset_, " (", how, ")"));
  }

  std::unique_ptr<Inflater> inflater_ = NewInflater();
  bool between_members_ = false;
  bool padded_ = false;
  uint64_t offset_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> NewGzipDecoder() { return std::make_unique<GzipDecoder>(); }

}  // namespace curvesum::input
