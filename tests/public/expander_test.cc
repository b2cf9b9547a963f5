// The expand_message_xmd vectors of RFC 9380.

#include "curvesum/hash/internal/expander.h"

#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/outputs.h"
#include "curvesum/tests/support/vectors.h"

namespace curvesum::internal {
namespace {

using testing::Text;

using PublicExpanderTest = testing::BackendTest;
CURVESUM_TEST_IN(PublicExpanderTest, testing::EveryBackend());

TEST_P(PublicExpanderTest, GivesTheAnswersOfTheRfc) {
  for (const auto& [file, hash] :
       {std::pair{"expand_message_xmd_SHA256_38.json", HashFunction::kSha256},
        {"expand_message_xmd_SHA512_38.json", HashFunction::kSha512}}) {
    const nlohmann::json vectors = testing::PublicVectors(file);
    ASSERT_FALSE(vectors["tests"].empty());
    for (const nlohmann::json& one : vectors["tests"]) {
      const size_t length = std::stoul(Text(one["len_in_bytes"]), nullptr, 16);
      const auto expander = Expander::Create(hash, backend(), Text(vectors["DST"]), length);
      const std::string message = Text(one["msg"]);
      const std::string_view messages[] = {"first", "second", message};
      for (const Width width : {Width::kSingle, Width::kLanes}) {
        const std::vector<std::string> outputs = testing::UnpackOutputs(
            backend(), width, 3, length,
            [&](size_t, uint64_t* out) { expander->Expand(messages, width, out); });
        EXPECT_EQ(testing::Hex(outputs[2]), Text(one["uniform_bytes"]));
      }
    }
  }
}

}  // namespace
}  // namespace curvesum::internal
