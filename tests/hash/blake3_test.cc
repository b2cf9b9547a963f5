// The published answers are checked in tests/public. These compare the ways of batching.

#include "curvesum/hash/internal/blake3.h"

#include <sys/mman.h>
#include <unistd.h>

#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"
#include "curvesum/tests/support/outputs.h"

namespace curvesum::internal {
namespace {

class Blake3Test : public testing::BackendTest {
 protected:
  static std::vector<std::string> Hash(Backend backend, Width width,
                                       std::span<const std::string_view> messages, size_t length) {
    return testing::UnpackOutputs(
        backend, width, messages.size(), length, [&](size_t words, uint64_t* out) {
          Blake3::Keyed(backend, {1, 2, 3, 4, 5, 6, 7, 8}).Hash(messages, width, words, out);
        });
  }

  void ExpectSameAsOneByOne(std::span<const std::string_view> messages, size_t length) {
    std::vector<std::string> expected;
    for (const std::string_view& message : messages) {
      expected.push_back(Hash(Backend::portable, Width::kSingle, {&message, 1}, length)[0]);
    }
    for (const Width width : {Width::kSingle, Width::kLanes}) {
      ASSERT_EQ(Hash(backend(), width, messages, length), expected)
          << messages.size() << " messages";
    }
  }
};
CURVESUM_TEST_IN(Blake3Test, testing::EveryBackend());

TEST_P(Blake3Test, NeighboursOfAnyLengthDoNotMatter) {
  testing::Random random(3);
  for (const auto& [shortest, longest] : {std::pair{0, 32},
                                          {30, 34},
                                          {0, 64},
                                          {0, 127},
                                          {100, 200},
                                          {0, 1024},
                                          {1000, 1050},
                                          {0, 6000}}) {
    for (const size_t count : {0, 1, 2, 7, 15, 16, 17, 33, 100}) {
      const std::vector<std::string> messages =
          testing::RandomMessages(random, count, shortest, longest);
      for (const size_t length : {21, 32, 64, 72, 144})
        ExpectSameAsOneByOne(testing::Views(messages), length);
    }
  }
}

TEST_P(Blake3Test, HashesMoreChunksThanOneSlice) {
  testing::Random random(4);
  std::vector<std::string> messages = testing::RandomMessages(random, 600, 0, 2100);
  messages.push_back(testing::RandomMessages(random, 1, 1100000, 1100000)[0]);
  ExpectSameAsOneByOne(testing::Views(messages), 32);
}

TEST_P(Blake3Test, ReadsNothingOutsideAMessage) {
  const size_t page = sysconf(_SC_PAGESIZE);
  void* pages = mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char* readable = static_cast<char*>(pages) + page;
  ASSERT_EQ(mprotect(readable, page, PROT_READ | PROT_WRITE), 0);
  std::fill_n(readable, page, 'x');
  for (size_t size = 0; size <= 200; ++size) {
    const std::string_view messages[] = {{readable, size}, {readable + page - size, size}, {}};
    ExpectSameAsOneByOne(messages, 32);
  }
  munmap(pages, 3 * page);
}

}  // namespace
}  // namespace curvesum::internal
