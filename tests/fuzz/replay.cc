#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <vector>

#include "curvesum/tests/fuzz/fuzz.h"
#include "gtest/gtest.h"

namespace curvesum::testing {
namespace {

TEST(Fuzzer, PassesItsCorpus) {
  const char* folder = std::getenv("CURVESUM_CORPUS");
  ASSERT_NE(folder, nullptr);
  int inputs = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::cerr << entry.path().string() << '\n';  // A fault aborts, so name the input first.
    // No spare capacity, so that ASan sees a read past the end.
    std::vector<char> input(entry.file_size());
    ASSERT_TRUE(
        std::ifstream(entry.path(), std::ios::binary).read(input.data(), std::ssize(input)).good());
    Fuzz({input.data(), input.size()});
    ++inputs;
  }
  EXPECT_GT(inputs, 0);
  Fuzz("");
}

}  // namespace
}  // namespace curvesum::testing
