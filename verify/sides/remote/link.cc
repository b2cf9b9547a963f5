#include "curvesum/verify/sides/remote/link.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/verify/sides/remote/messages.h"

namespace curvesum::verify {
namespace {

constexpr size_t kBufferBytes = size_t{64} << 10;

}  // namespace

absl::Status RequireSameVersion(std::string_view other_end, int version) {
  if (version == kProtocolVersion) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat(
      "the ", other_end, " curvesum is ", version < kProtocolVersion ? "older" : "newer",
      ": it speaks version ", version, " of the protocol, and this one ", kProtocolVersion,
      "; install the same release on both"));
}

absl::Status Messenger::SendGreeting() {
  return link_.Write(absl::StrCat(kGreeting, kProtocolVersion, "\n"));
}

absl::Status Messenger::ReceiveGreeting() {
  constexpr size_t kLongestLine = 200;
  std::string line;
  bool open = true;
  while (open && !line.ends_with('\n') && line.size() < kLongestLine) {
    CURVESUM_ASSIGN_OR_RETURN(open, Fill(line, line.size() + 1));
    // A prompt has no line end, and nothing follows it.
    if (!line.starts_with(kGreeting.front()) && taken_ == received_.size()) break;
  }
  if (!open && kGreeting.starts_with(line)) return link_.WhyGone(/*greeted=*/false);
  std::string_view rest = line;
  int version = 0;
  if (!absl::ConsumePrefix(&rest, kGreeting) || !absl::SimpleAtoi(rest, &version)) {
    return absl::UnavailableError(
        absl::StrCat("the remote side printed ",
                     Quoted(absl::StripSuffix(rest.substr(0, rest.find(kGreeting)), "\n")),
                     " before curvesum could speak; a login script there must print nothing when "
                     "there is no terminal"));
  }
  return RequireSameVersion("remote", version);
}

absl::Status Messenger::Send(std::string_view message, bool last) {
  if (message.size() > INT32_MAX)
    return absl::ResourceExhaustedError("a message would be over 2 GiB");
  const auto size = static_cast<uint32_t>(message.size());
  unsent_.append(reinterpret_cast<const char*>(&size), sizeof size);
  const bool fits = unsent_.size() + message.size() < kBufferBytes;
  if (fits) unsent_ += message;
  if (last || !fits) CURVESUM_RETURN_IF_ERROR(link_.Write(std::exchange(unsent_, {})));
  return fits ? absl::OkStatus() : link_.Write(message);
}

absl::StatusOr<std::optional<std::string>> Messenger::Receive(size_t most_bytes) {
  std::string bytes;
  uint32_t size = 0;
  CURVESUM_ASSIGN_OR_RETURN(bool whole, Fill(bytes, sizeof size));
  if (bytes.empty()) return std::nullopt;
  if (!whole) return link_.WhyGone(/*greeted=*/true);
  std::memcpy(&size, bytes.data(), sizeof size);
  if (size > most_bytes) return MalformedMessage();
  bytes.clear();
  CURVESUM_ASSIGN_OR_RETURN(whole, Fill(bytes, size));
  if (!whole) return link_.WhyGone(/*greeted=*/true);
  return bytes;
}

absl::StatusOr<bool> Messenger::Fill(std::string& bytes, size_t size) {
  while (bytes.size() < size) {
    if (taken_ == received_.size()) {
      received_.resize(kBufferBytes);
      const absl::StatusOr<size_t> got = link_.Read(received_);
      received_.resize(got.value_or(0));
      taken_ = 0;
      if (!got.ok()) return got.status();
      if (*got == 0) return false;
    }
    const size_t count = std::min(size - bytes.size(), received_.size() - taken_);
    bytes.append(received_, std::exchange(taken_, taken_ + count), count);
  }
  return true;
}

}  // namespace curvesum::verify
