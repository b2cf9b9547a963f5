#include "curvesum/verify/manifest/manifest.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "curvesum/hash/digest.h"
#include "gtest/gtest.h"

namespace curvesum::verify {
namespace {

std::string Zero() { return "gls254-blake3:" + std::string(64, '0'); }

ManifestEntry Entry(const std::string& path) {
  ManifestEntry entry = {.summary = {Digest::Parse(Zero()).value()}};
  if (!path.empty()) entry.paths = {path};
  return entry;
}

TEST(Manifest, EscapesAsSha256sumDoes) {
  EXPECT_EQ(FormatManifestLine(Entry("a b")).value(), Zero() + "  a b");
  EXPECT_EQ(FormatManifestLine(Entry("a\n\r\\")).value(), "\\" + Zero() + R"(  a\n\r\\)");
}

TEST(Manifest, ReadsWhatItWrites) {
  for (const char* path : {"", "-", " ", "*a", " a ", "#", "\\n", "\\\n", "a\r", "\xff"}) {
    EXPECT_EQ(ParseManifestLine(FormatManifestLine(Entry(path)).value()).value(), Entry(path));
  }
}

TEST(Manifest, JsonKeepsEveryFlag) {
  ManifestEntry entry = Entry("\xff\n");
  entry.summary.elements = uint64_t{1} << 60;
  entry.summary.columns = {{"a\"", 3, entry.summary.digest}, {"\xc0", 0}};
  using enum input::Shape;
  const std::map<input::Shape, input::Words> values = {
      {kSwitch, {"true"}},    {kCount, {"2"}},
      {kCharacter, {"|"}},    {kText, {"latin1"}},
      {kTexts, {"", "NA"}},   {kNames, {"a", "\xc0"}},
      {kRenames, {"x", "y"}}, {kTypes, {"a", "timestamp"}},
      {kDigits, {"b", "3"}},  {kZones, {"", "UTC", "a", "+05:30"}}};
  for (const input::Format format : {input::Format::kCsv, input::Format::kDatabase}) {
    input::Flags& flags = entry.flags.emplace();
    for (const input::Flag& flag : input::kFlags) {
      if (flag.group == input::Flag::Group::kDerived || flag.Is(input::Flag::kNeverStored) ||
          !flag.AppliesTo(format))
        continue;
      flags.Set(flag, flag.name == "escape" ? input::Words{"\\"} : values.at(flag.shape));
    }
    flags.SetFormat(format);
    EXPECT_EQ(ParseManifestLine(FormatManifestLine(entry).value()).value(), entry);
  }
}

TEST(Manifest, WritesNoLineThatItWouldRefuse) {
  ManifestEntry entry = Entry("t.csv");
  entry.flags.emplace().SetFormat(input::Format::kCsv);
  entry.summary.columns = {{std::string(11 << 20, '\x01')}};  // Each byte takes six in JSON.
  EXPECT_FALSE(FormatManifestLine(entry).ok());
  entry.summary.columns.assign(input::kMaxColumns, {"name", 1, entry.summary.digest});
  EXPECT_TRUE(FormatManifestLine(entry).ok());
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
}  // namespace curvesum::verify
