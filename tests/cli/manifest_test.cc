#include "curvesum/cli/manifest.h"

#include <optional>
#include <string>

#include "curvesum/hash/digest.h"
#include "gtest/gtest.h"

namespace curvesum::cli {
namespace {

std::string Zero() { return "gls254-blake3:" + std::string(64, '0'); }

ManifestEntry Entry(const std::string& path) { return {Digest::Parse(Zero()).value(), path}; }

TEST(Manifest, EscapesAsSha256sumDoes) {
  EXPECT_EQ(FormatManifestLine(Entry("a b")), Zero() + "  a b");
  EXPECT_EQ(FormatManifestLine(Entry("a\n\r\\")), "\\" + Zero() + R"(  a\n\r\\)");
}

TEST(Manifest, ReadsWhatItWrites) {
  for (const char* path : {"", "-", " ", "*a", " a ", "#", "\\n", "\\\n", "a\r", "\xff"}) {
    EXPECT_EQ(ParseManifestLine(FormatManifestLine(Entry(path))).value(), Entry(path));
  }
}

TEST(Manifest, ReadsOtherSpellings) {
  EXPECT_EQ(ParseManifestLine(Zero() + " *a\\n").value(), Entry("a\\n"));
  EXPECT_EQ(ParseManifestLine("\t" + Zero() + " ").value(), Entry(""));
  EXPECT_EQ(ParseManifestLine(" ").value(), std::nullopt);
  EXPECT_EQ(ParseManifestLine("# note").value(), std::nullopt);
}

TEST(Manifest, RefusesMalformedLines) {
  for (const std::string& line : {Zero() + " " + Zero(), Zero() + "0  a", "\\" + Zero() + "  a\\",
                                  "\\" + Zero() + "  a\\t", std::string("\\"), std::string("{}")}) {
    EXPECT_FALSE(ParseManifestLine(line).ok()) << line;
  }
}

}  // namespace
}  // namespace curvesum::cli
