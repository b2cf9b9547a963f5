#include "curvesum/tests/support/elements.h"

#include "absl/strings/str_cat.h"

namespace curvesum::internal {

void PrintTo(const Words& value, std::ostream* out) {
  for (int i = kMaxWords - 1; i >= 0; --i)
    *out << absl::StrCat(absl::Hex(value.word[i]), i > 0 ? ":" : "");
}

}  // namespace curvesum::internal

namespace curvesum::testing {

using internal::kMaxWords;
using internal::Words;

namespace {

bool Bit(const Words& value, int i) { return (value.word[i / 64] >> i % 64 & 1) != 0; }
void Flip(Words& value, int i) { value.word[i / 64] ^= uint64_t{1} << i % 64; }

size_t PackedAt(size_t element, size_t word, size_t words, size_t lanes) {
  return (element / lanes * words + word) * lanes + element % lanes;
}

}  // namespace

Words RandomBits(Random& random, int bits) {
  Words value;
  for (int i = 0; 64 * i < bits; ++i) value.word[i] = random() >> std::max(0, 64 * (i + 1) - bits);
  return value;
}

std::vector<Words> SampleElements(int m, int random_count) {
  std::vector<Words> elements(4);
  Flip(elements[1], 0);
  Flip(elements[2], m - 1);
  for (int i = 0; i < m; ++i) Flip(elements[3], i);
  Random random(m);
  for (int i = 0; i < random_count; ++i) elements.push_back(RandomBits(random, m));
  return elements;
}

Words SlowMultiply(int m, Words a, const Words& b) {
  const internal::FieldSpec& field = internal::kFields[internal::FieldIndex(m)];
  Words product;
  for (int i = 0; i < 64 * internal::WordsOf(m); ++i) {
    if (Bit(b, i)) product = product ^ a;
    for (int w = kMaxWords - 1; w >= 0; --w)
      a.word[w] = a.word[w] << 1 | (w > 0 ? a.word[w - 1] >> 63 : 0);
    if (!Bit(a, m)) continue;
    Flip(a, m);
    for (int t = 0; t < field.terms; ++t) Flip(a, field.tail[t]);
  }
  return product;
}

std::vector<uint64_t> ToPacks(std::span<const Words> elements, size_t words, size_t lanes) {
  std::vector<uint64_t> packs((elements.size() + lanes - 1) / lanes * lanes * words);
  for (size_t i = 0; i < elements.size(); ++i) {
    for (size_t w = 0; w < words; ++w) packs[PackedAt(i, w, words, lanes)] = elements[i].word[w];
  }
  return packs;
}

std::vector<Words> FromPacks(std::span<const uint64_t> packs, size_t words, size_t lanes,
                             size_t count) {
  std::vector<Words> elements(count);
  for (size_t i = 0; i < count; ++i) {
    for (size_t w = 0; w < words; ++w) elements[i].word[w] = packs[PackedAt(i, w, words, lanes)];
  }
  return elements;
}

std::vector<std::string> RandomMessages(Random& random, size_t count, size_t shortest,
                                        size_t longest) {
  std::vector<std::string> messages(count);
  for (std::string& message : messages) {
    message.resize(shortest + random() % (longest - shortest + 1));
    for (char& byte : message) byte = static_cast<char>(random());
  }
  return messages;
}

std::vector<std::string_view> Views(std::span<const std::string> messages) {
  return {messages.begin(), messages.end()};
}

}  // namespace curvesum::testing
