#include "curvesum/input/bytes/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"

namespace curvesum::input {
namespace {

using Converter = std::unique_ptr<void, decltype(&iconv_close)>;

absl::StatusOr<Converter> NewConverter(const std::string& name) {
  // An empty name would stand for the locale's encoding.
  if (std::ranges::any_of(name, absl::ascii_isalnum) &&
      name.find_first_of(std::string_view("/,\0", 3)) == std::string::npos) {
    iconv_t converter = iconv_open("UTF-8", name.c_str());
    if (reinterpret_cast<intptr_t>(converter) != -1) return Converter(converter, iconv_close);
  }
  return absl::InvalidArgumentError(absl::StrCat(
      Quoted(name), " is not the name of an encoding, such as windows-1252 or UTF-16LE"));
}

class ConvertedStream final : public ByteStream {
 public:
  ConvertedStream(std::unique_ptr<ByteStream> stream, Converter converter, std::string encoding)
      : stream_(std::move(stream)),
        converter_(std::move(converter)),
        encoding_(std::move(encoding)) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    while (unread_.empty() && !ended_) {
      CURVESUM_RETURN_IF_ERROR(error_);
      error_ = ConvertMore();
    }
    const size_t size = unread_.copy(out.data(), out.size());
    unread_.remove_prefix(size);
    return size;
  }

 private:
  static constexpr size_t kChunkBytes = size_t{16} << 10;

  // The text before a bad byte is still given, so that an error in it comes first.
  absl::Status ConvertMore() {
    CURVESUM_ASSIGN_OR_RETURN(const std::string_view in, stream_.Peek(kChunkBytes));
    char* from = const_cast<char*>(in.data());  // iconv does not write to it.
    size_t left = in.size();
    char* to = converted_.data();
    size_t room = converted_.size();
    // With no input, iconv writes the last character, which some encodings hold back.
    const bool stopped = iconv(converter_.get(), in.empty() ? nullptr : &from, &left, &to, &room) ==
                         static_cast<size_t>(-1);
    const int cause = stopped ? errno : 0;
    unread_ = {converted_.data(), to};
    stream_.Skip(in.size() - left);
    offset_ += in.size() - left;
    ended_ = in.empty();
    if (cause == EILSEQ) {
      return absl::DataLossError(
          absl::StrCat("byte ", offset_ + 1, " of the text is not valid in ", encoding_));
    }
    if (cause == EINVAL && in.size() < kChunkBytes) {
      return absl::DataLossError(
          absl::StrCat("the ", encoding_, " text is cut short at byte ", offset_ + left));
    }
    return absl::OkStatus();
  }

  PeekStream stream_;
  Converter converter_;
  std::string encoding_;
  std::string converted_ = std::string(4 * kChunkBytes, '\0');
  std::string_view unread_;
  uint64_t offset_ = 0;
  bool ended_ = false;
  absl::Status error_;
};

}  // namespace

absl::Status CheckEncoding(const std::string& name) {
  return At("--encoding", NewConverter(name).status());
}

absl::StatusOr<std::unique_ptr<ByteStream>> Converted(std::unique_ptr<ByteStream> stream,
                                                      const std::string& encoding) {
  CURVESUM_ASSIGN_OR_RETURN(Converter converter, NewConverter(encoding));
  return std::make_unique<ConvertedStream>(std::move(stream), std::move(converter), encoding);
}

}  // namespace curvesum::input
