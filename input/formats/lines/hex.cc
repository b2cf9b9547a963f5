#include "curvesum/input/formats/lines/hex.h"

#include <cstddef>
#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "curvesum/record/hex.h"

namespace curvesum::input {

absl::StatusOr<std::string_view> DecodeHexInPlace(std::span<char> text) {
  size_t at = record::DecodeHexPairs({text.data(), text.size()}, text.data());
  if (at == text.size()) return std::string_view(text.data(), at / 2);

  if (record::HexDigitValue(text[at]) != record::kNoHexDigit) ++at;
  if (at == text.size()) return absl::InvalidArgumentError("odd number of hex digits");
  return absl::InvalidArgumentError(absl::StrCat("'", absl::CHexEscape({&text[at], 1}),
                                                 "' in column ", at + 1, " is not a hex digit"));
}

}  // namespace curvesum::input
