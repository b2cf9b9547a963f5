#include "curvesum/verify/sides/remote/link.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/verify/sides/remote/wire.h"

namespace curvesum::verify {
namespace {

constexpr size_t kBufferBytes = size_t{64} << 10;
constexpr size_t kHeadBytes = 1 + sizeof(uint32_t);

}  // namespace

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
  if (version == kProtocolVersion) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrCat("the remote curvesum is ", version < kProtocolVersion ? "older" : "newer",
                   ": it speaks version ", version, " of the protocol, and this one ",
                   kProtocolVersion, "; install the same release on both"));
}

absl::Status Messenger::Send(MessageKind kind, std::string_view body) {
  if (body.size() > UINT32_MAX)
    return absl::ResourceExhaustedError("a message would be over 4 GiB");
  const auto size = static_cast<uint32_t>(body.size());
  unsent_ += static_cast<char>(kind);
  unsent_.append(reinterpret_cast<const char*>(&size), sizeof size);
  if (unsent_.size() + body.size() < kBufferBytes) {
    unsent_ += body;
    return absl::OkStatus();
  }
  CURVESUM_RETURN_IF_ERROR(Flush());
  return link_.Write(body);
}

absl::Status Messenger::Flush() { return link_.Write(std::exchange(unsent_, {})); }

absl::StatusOr<std::optional<Message>> Messenger::Receive(size_t most_bytes) {
  std::string head;
  CURVESUM_ASSIGN_OR_RETURN(bool whole, Fill(head, kHeadBytes));
  if (head.empty()) return std::nullopt;
  if (!whole) return link_.WhyGone(/*greeted=*/true);
  uint32_t size = 0;
  std::memcpy(&size, &head[1], sizeof size);
  if (static_cast<uint8_t>(head[0]) > static_cast<uint8_t>(MessageKind::kFailed) ||
      size > most_bytes)
    return MalformedMessage();
  Message message = {static_cast<MessageKind>(head[0]), {}};
  CURVESUM_ASSIGN_OR_RETURN(whole, Fill(message.body, size));
  if (!whole) return link_.WhyGone(/*greeted=*/true);
  return message;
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
