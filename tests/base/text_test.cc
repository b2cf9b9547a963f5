#include "curvesum/base/text.h"

#include <random>
#include <string>
#include <string_view>

#include "gtest/gtest.h"

namespace curvesum {
namespace {

TEST(Text, AcceptsOnlyWellFormedUtf8) {
  for (const std::string_view good :
       {"", "\x7f", "\u0080", "\u0800", "\ud7ff", "\ue000", "\U00010000", "\U0010ffff"}) {
    EXPECT_TRUE(IsUtf8(good)) << Printable(good);
  }
  for (const std::string_view bad :
       {"\x80", "\xc1\xbf", "\xc3", "\xc3z", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf0\x8f\xbf\xbf",
        "\xf4\x90\x80\x80", "\xf8\x88\x80\x80\x80", "\xff"}) {
    EXPECT_FALSE(IsUtf8(bad)) << Printable(bad);
  }
}

// Printable decodes one character at a time, and keeps all that these bytes can make.
TEST(Text, FindsFaultsInUtf8AtAnyPlace) {
  constexpr std::string_view kEdges =
      "a\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc3\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5\xff";
  std::mt19937 random(1);
  int good = 0;
  for (int i = 0; i < 200'000; ++i) {
    std::string text(random() % 50, 'a');
    for (int left = 1 + i % 4; left > 0; --left)
      text += kEdges[random() % (text.ends_with('a') ? kEdges.size() : 9)];
    text.append(random() % 2 * (random() % 40), 'a');
    ASSERT_EQ(IsUtf8(text), Printable(text) == text) << Printable(text);
    good += IsUtf8(text) ? 1 : 0;
  }
  EXPECT_GT(good, 5000);
}

TEST(Text, EscapesOnlyWhatATerminalWouldObey) {
  EXPECT_EQ(Printable("naïve 表"), "naïve 表");
  EXPECT_EQ(Printable("\x1b[2J\n\x7f\xff\u009b"), R"(\x1b[2J\x0a\x7f\xff\xc2\x9b)");
  EXPECT_EQ(Printable("\u202ez\u202c"), R"(\xe2\x80\xaez\xe2\x80\xac)");
}

TEST(Text, JsonKeepsItsMeaningButCannotSteerATerminal) {
  EXPECT_EQ(PrintableJson("[\"é\u009b\u202e\u202c\x7f\\n\"]"),
            R"(["é\u009b\u202e\u202c\u007f\n"])");
}

TEST(Text, IsCutBetweenCharacters) {
  EXPECT_EQ(Head("a表b", 3), "a");
  EXPECT_EQ(Head("a表b", 4), "a表");
  EXPECT_EQ(Tail("a表b", 3), "b");
  EXPECT_EQ(Tail("a表b", 4), "表b");
  EXPECT_EQ(Head("\x80\x80\x80\x80\x80\x80", 5).size(), 2);
  EXPECT_EQ(Quoted("a表b", 5), "'a表b'");
  EXPECT_EQ(Quoted("a表b", 3), "'a...'");
}

}  // namespace
}  // namespace curvesum
