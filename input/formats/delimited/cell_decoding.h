// Undoes the quotes and escapes of one cell.

#ifndef CURVESUM_INPUT_FORMATS_DELIMITED_CELL_DECODING_H_
#define CURVESUM_INPUT_FORMATS_DELIMITED_CELL_DECODING_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/input/formats/delimited/dialect.h"

namespace curvesum::input {

enum class Fault : uint8_t {
  kNone,
  kUnclosedQuote,
  kTextAfterQuote,
  kLoneBackslash,
  kForeignEscape
};

// `cell` counts from 0.
absl::Status Explain(Fault fault, size_t cell);

// Each of these replaces `cell` with its value. If that is no part of the cell, it is written at
// `out`, which moves on.

// For CSV cells that start with a quote.
Fault Unquote(std::string_view& cell, char*& out);
Fault UnquoteWithEscapes(std::string_view& cell, char*& out, char escape);

Fault Unescape(std::string_view& cell, char*& out, const Dialect& dialect);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_DELIMITED_CELL_DECODING_H_
