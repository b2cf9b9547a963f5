// Field elements and messages for tests, and arithmetic that shares no code with the library.

#ifndef CURVESUM_TESTS_SUPPORT_ELEMENTS_H_
#define CURVESUM_TESTS_SUPPORT_ELEMENTS_H_

#include <cstddef>
#include <ostream>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/field/internal/fields.h"

namespace curvesum::internal {
void PrintTo(const Words& value, std::ostream* out);
}  // namespace curvesum::internal

namespace curvesum::testing {

using Random = std::mt19937_64;

// A polynomial of degree below `bits`.
internal::Words RandomBits(Random& random, int bits);

// 0, 1, z^(m-1), all ones, and then `random_count` seeded random elements.
std::vector<internal::Words> SampleElements(int m, int random_count);

// a * b in GF(2^m), a bit at a time. `a` is reduced, and `b` may be any polynomial.
internal::Words SlowMultiply(int m, internal::Words a, const internal::Words& b);

// Elements of `words` words in the kernels' layout, filled up to whole packs with zeros, and back.
std::vector<uint64_t> ToPacks(std::span<const internal::Words> elements, size_t words,
                              size_t lanes);
std::vector<internal::Words> FromPacks(std::span<const uint64_t> packs, size_t words, size_t lanes,
                                       size_t count);

std::vector<std::string> RandomMessages(Random& random, size_t count, size_t shortest,
                                        size_t longest);
std::vector<std::string_view> Views(std::span<const std::string> messages);

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_SUPPORT_ELEMENTS_H_
