#include "curvesum/field/byte_search.h"

#include <random>
#include <vector>

#include "curvesum/tests/support/backends.h"

namespace curvesum {
namespace {

class ByteSearchTest : public testing::BackendTest {
 protected:
  std::mt19937_64 random_{1};
};
CURVESUM_TEST_IN(ByteSearchTest, testing::EveryBackend());

TEST_P(ByteSearchTest, FindsEachSoughtByteAndNoneBeyondTheText) {
  constexpr char kSought[kSoughtBytes] = {'\0', '\xff', ',', '\n'};
  for (size_t size = 0; size < 4 * kSearchWindow; ++size) {
    std::vector<char> text(size);
    for (char& byte : text) byte = "\0\xff,\n\x7f\x80\xac-"[random_() % 8];
    std::vector<FoundBytes> found((size + kSearchWindow - 1) / kSearchWindow);
    ActiveByteSearch().find(text.data(), size, kSought, found.data());
    for (size_t i = 0; i < found.size() * kSearchWindow; ++i) {
      for (int k = 0; k < kSoughtBytes; ++k) {
        ASSERT_EQ(found[i / kSearchWindow].of[k] >> i % kSearchWindow & 1,
                  i < size && text[i] == kSought[k])
            << i << " of " << size;
      }
    }
  }
}

TEST_P(ByteSearchTest, ListsTheBitsOfMasksOfAnyDensity) {
  for (size_t density = 0; density <= kSearchWindow; ++density) {
    std::vector<uint64_t> masks(density % 8 == 0 ? 1024 : density);
    std::vector<uint16_t> expected;
    for (size_t i = 0; i < masks.size() * kSearchWindow; ++i) {
      if (random_() % kSearchWindow >= density) continue;
      masks[i / kSearchWindow] |= uint64_t{1} << i % kSearchWindow;
      expected.push_back(i);
    }
    std::vector<uint16_t> places(masks.size() * kSearchWindow);
    places.resize(ActiveByteSearch().list_bits(masks.data(), masks.size(), places.data()));
    ASSERT_EQ(places, expected) << density;
  }
}

}  // namespace
}  // namespace curvesum
