#include "curvesum/record/json_parser.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

#include "curvesum/base/text.h"
#include "curvesum/base/text_vector.h"
#include "curvesum/record/decimal.h"
#include "curvesum/record/json_tokens.h"
#include "curvesum/record/json_writer.h"
#include "curvesum/record/short_values.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::record {
namespace {

// Each step takes the place where it is to read, and returns the place after, or null for a fault.
class JsonParser {
 public:
  JsonParser(std::string_view json, std::string& room, size_t most_bytes)
      : json_(json), end_(json.data() + json.size()), most_bytes_(most_bytes), writer_(room) {}

  __attribute__((flatten)) const char* TakeValue(std::string_view& spelling) {
    const char* at = json_.data();
    // Each round takes a value, or the bracket that opens one, and all the brackets that then
    // close.
    for (bool in_object = false;;) {
      if (in_object && (at = TakeName(at)) == nullptr) return nullptr;
      const char first = NextToken(at);
      if (first == '{' || first == '[') {
        if (writer_.depth() == kMaxJsonDepth) return nullptr;
        in_object = first == '{';
        in_object ? writer_.BeginObject() : writer_.BeginArray();
        if (NextToken(++at) != (in_object ? '}' : ']')) continue;
      } else if ((at = first == '"' ? TakeString(at) : TakeToken(at)) == nullptr) {
        return nullptr;
      }
      char next = NextToken(at);
      for (; writer_.depth() > 0 && next == (in_object ? '}' : ']'); next = NextToken(++at)) {
        writer_.End();
        in_object = writer_.depth() > 0 && writer_.InObject();
      }
      if (writer_.depth() == 0) break;
      if (next != ',') return nullptr;
      ++at;
    }
    spelling = writer_.spelling();
    return beyond_ascii_ == 0 || IsUtf8({json_.data(), at}) ? at : nullptr;
  }

 private:
  // Moves past white space, and returns the byte that follows, or 0 at the end.
  char NextToken(const char*& at) const {
    for (; at != end_; ++at) {
      const char byte = *at;
      if (byte > ' ' || (byte != ' ' && byte != '\n' && byte != '\t' && byte != '\r')) return byte;
    }
    return 0;
  }

  const char* TakeName(const char* at) {
    if (NextToken(at) != '"') return nullptr;
    const size_t start = writer_.size();
    const char* const text = padded_.From(at + 1);
    const TextVector first_bytes = LoadText(text);
    char* const out = writer_.RoomFor(0);
    if (text[CopyPlainBytes(first_bytes, out + 1)] == '"') {
      // Names recur, so the end of this loop is predicted long before the vector would give it.
      size_t size = 0;
      while (text[size] != '"') ++size;
      beyond_ascii_ |= TopBits(first_bytes);
      out[0] = out[size + 1] = '"';
      writer_.EndValue(out + size + 2);
      at += size + 2;
    } else {
      at = TakeString(at);
    }
    if (at == nullptr || NextToken(at) != ':') return nullptr;
    writer_.MakeName(start, first_bytes);
    return at + 1;
  }

  const char* TakeString(const char* at) {
    char* out = writer_.RoomFor(0);
    for (*out++ = *at++;; out = writer_.RoomAt(out, 0)) {
      const char* const text = padded_.From(at);
      beyond_ascii_ |= TopBits(LoadText(text));
      const size_t plain = CopyPlainBytes(LoadText(text), out);
      // With steps of a fixed size, no load waits for the one before. The mask keeps the compiler
      // from merging the two cases.
      if (MaskIf(plain == sizeof(TextVector)) != 0) {
        at += sizeof(TextVector);
        out += sizeof(TextVector);
        continue;
      }
      at += plain;
      out += plain;
      if (text[plain] == '"') break;
      do {
        const Escape escape = EscapeAt(padded_.From(at));
        if (escape.size == 0) return nullptr;
        at += escape.size;
        out = SpellCharacter(escape.code, writer_.RoomAt(out, 0));
      } while (at != end_ && *at == '\\');
    }
    writer_.EndValue(out + 1);  // The quote was copied with the bytes before it.
    return at + 1;
  }

  const char* TakeToken(const char* at) {
    const char* const text = padded_.From(at);
    const auto [size, kept] = UsualTokenAt(text);
    if (kept == 0) return TakeAnyNumber(at);
    char* const out = writer_.RoomFor(0);
    std::memcpy(out, text, kShortBytes);
    writer_.EndValue(out + kept);
    return at + size;
  }

  __attribute__((noinline)) const char* TakeAnyNumber(const char* at) {
    TextCursor text({at, end_});
    Decimal number = {.negative = text.Take('-')};
    if (!TakeDecimal(text, number)) return nullptr;
    // JSON wants a digit on both sides of a point, and no zero before another digit.
    const bool has_point = number.fraction.data() != nullptr;
    if (number.whole.empty() || (has_point && number.fraction.empty()) ||
        (number.whole.size() > 1 && number.whole[0] == '0'))
      return nullptr;
    exponents_ += std::abs(number.exponent);
    if (exponents_ > unchecked_exponents_) {
      if (!ExponentsFit(json_, most_bytes_)) return nullptr;
      unchecked_exponents_ = SIZE_MAX;
    }
    const char* const end = text.rest().data();
    writer_.EndValue(SpellDecimal(number, writer_.RoomFor(end - at + std::abs(number.exponent))));
    return end;
  }

  std::string_view json_;
  const char* end_;
  size_t most_bytes_;
  size_t exponents_ = 0;  // Their sum so far.
  // ExponentsFit reads the whole text, which is not worth it while they fit and at most double it.
  size_t unchecked_exponents_ =
      std::min(json_.size(), most_bytes_ - std::min(most_bytes_, json_.size()));
  uint32_t beyond_ascii_ = 0;  // Not 0 if a string has such a byte.
  PaddedText padded_{json_};
  JsonWriter writer_;
};

}  // namespace

bool ExponentsFit(std::string_view json, size_t most_bytes) {
  if (json.size() <= most_bytes / kMaxExponent) return true;
  size_t added = 0;
  bool quoted = false;
  for (size_t at = 0; at < json.size(); ++at) {
    const char byte = json[at];
    quoted = quoted != (byte == '"');
    if (quoted && byte == '\\') ++at;
    if (quoted || (byte != 'e' && byte != 'E')) continue;
    TextCursor text(json.substr(at + 1));
    text.TakeSign();
    size_t exponent = 0;
    for (const char digit : text.TakeDigits())
      exponent = std::min<size_t>(10 * exponent + (digit - '0'), kMaxExponent);
    added += exponent;
  }
  return added == 0 || json.size() + added <= most_bytes;
}

const char* TakeJson(std::string_view text, std::string& room, size_t most_bytes,
                     std::string_view& spelling) {
  return JsonParser(text, room, most_bytes).TakeValue(spelling);
}

}  // namespace curvesum::record
