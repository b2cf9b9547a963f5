// Undoes the quotes and escapes of one cell.

#ifndef CURVESUM_INPUT_FORMATS_DELIMITED_CELL_DECODING_H_
#define CURVESUM_INPUT_FORMATS_DELIMITED_CELL_DECODING_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/base/text_vector.h"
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
// `out`, which moves on. It must lie in a Buffer.

// For CSV cells that start with a quote. `padded` is the text that has the cell.
Fault UnquoteWithQuotes(std::string_view& cell, char*& out, const PaddedText& padded);
inline Fault Unquote(std::string_view& cell, char*& out, const PaddedText& padded) {
  if (cell.find('"', 1) == cell.size() - 1) {
    cell = {cell.data() + 1, cell.size() - 2};
    return Fault::kNone;
  }
  std::string_view value = cell;  // Only this copy has to lie in memory.
  const Fault fault = UnquoteWithQuotes(value, out, padded);
  cell = value;
  return fault;
}
Fault UnquoteWithEscapes(std::string_view& cell, char*& out, char escape);

Fault Unescape(std::string_view& cell, char*& out, const Dialect& dialect);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_DELIMITED_CELL_DECODING_H_
