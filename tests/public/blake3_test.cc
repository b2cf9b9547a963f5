// The BLAKE3 team's test vectors.

#include "curvesum/hash/internal/blake3.h"

#include <cstring>

#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"
#include "curvesum/tests/support/outputs.h"
#include "curvesum/tests/support/vectors.h"

namespace curvesum::internal {
namespace {

using PublicBlake3Test = testing::BackendTest;
CURVESUM_TEST_IN(PublicBlake3Test, testing::EveryBackend());

TEST_P(PublicBlake3Test, AllModesAloneAndTogether) {
  const nlohmann::json vectors = testing::PublicVectors("blake3.json");
  const nlohmann::json& cases = vectors["cases"];
  ASSERT_GT(cases.size(), 30);
  std::vector<std::string> messages;
  for (const nlohmann::json& one : cases)
    messages.push_back(testing::CountingMessage(one["input_len"]));
  const std::vector<std::string_view> views = testing::Views(messages);
  Blake3::Key key;
  std::memcpy(key.data(), vectors["key"].get<std::string>().data(), sizeof key);
  const std::pair<const char*, Blake3> modes[] = {
      {"hash", Blake3::Plain(backend())},
      {"keyed_hash", Blake3::Keyed(backend(), key)},
      {"derive_key", Blake3::DeriveKey(backend(), vectors["context_string"].get<std::string>())},
  };
  for (const auto& [mode, hasher] : modes) {
    for (const Width width : {Width::kSingle, Width::kLanes}) {
      for (const size_t length : {32, 131}) {
        const auto hash = [&](std::span<const std::string_view> some) {
          return testing::UnpackOutputs(
              backend(), width, some.size(), length,
              [&](size_t words, uint64_t* out) { hasher.Hash(some, width, words, out); });
        };
        const std::vector<std::string> together = hash(views);
        for (size_t i = 0; i < views.size(); ++i) {
          const std::string expected = cases[i][mode].get<std::string>().substr(0, 2 * length);
          EXPECT_EQ(testing::Hex(together[i]), expected) << mode << " of " << views[i].size();
          EXPECT_EQ(testing::Hex(hash({&views[i], 1})[0]), expected)
              << mode << " of " << views[i].size();
        }
      }
    }
  }
}

}  // namespace
}  // namespace curvesum::internal
