#include "curvesum/hash/digest.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace curvesum {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view kApple =
    "gls254-blake3:b48c50423b36b49ecad906fe8760230eae7bdbfa3db567203a38eb55af8c7d5e";

std::string Complaint(std::string_view text) {
  return std::string(Digest::Parse(text).status().message());
}

TEST(Digest, IgnoresLetterCaseAndSurroundingSpace) {
  const Digest digest =
      Digest::Parse(absl::StrCat(" \t", absl::AsciiStrToUpper(kApple), "\r\n")).value();
  EXPECT_EQ(digest.ToString(), kApple);
  EXPECT_EQ(absl::StrCat(digest), kApple);
  EXPECT_EQ(digest.suite(), Suite());
  EXPECT_EQ(digest.bytes().size(), 32);
  EXPECT_EQ(Digest::FromBytes(Suite(), digest.bytes()).value(), digest);
}

TEST(Digest, SaysWhatIsWrong) {
  EXPECT_THAT(Complaint(""), HasSubstr("no colon"));
  EXPECT_THAT(Complaint(kApple.substr(14)), HasSubstr("no colon"));
  EXPECT_THAT(Complaint("md5\n:00"), HasSubstr("unknown suite \"md5\\n\""));
  EXPECT_THAT(Complaint(absl::StrCat("gls254:", kApple.substr(14))), HasSubstr("full name"));
  EXPECT_THAT(Complaint("gls254-blake3:0g"), HasSubstr("character 16"));
  EXPECT_THAT(Complaint(kApple.substr(0, kApple.size() - 1)), HasSubstr("odd number"));
  EXPECT_THAT(Complaint(kApple.substr(0, kApple.size() - 2)), HasSubstr("is 31, not 32"));
  EXPECT_THAT(Complaint(std::string(2000, 'a')), HasSubstr("too many"));
}

}  // namespace
}  // namespace curvesum
