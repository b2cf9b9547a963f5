#include "curvesum/sketch/sketch.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "curvesum/hash/multiset.h"
#include "curvesum/sketch/cell_table.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/tests/support/elements.h"
#include "gmock/gmock.h"

namespace curvesum::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Wide = unsigned __int128;
using Counter = std::map<std::string, int64_t>;

Sketch SketchOf(const Counter& elements, size_t capacity = 10) {
  Sketch sketch = Sketch::Create(capacity).value();
  for (const auto& [element, count] : elements) sketch.Add(element, count);
  return sketch;
}

// The cells as section 9 of docs/spec.md words them.
std::string SlowCells(const Counter& elements, size_t cells) {
  constexpr int64_t kP = (int64_t{1} << 61) - 1;
  constexpr uint64_t kLimb = uint64_t{1} << 51;
  const Sketch any = SketchOf({});
  std::vector<uint64_t> words(7 * cells);
  for (const auto& [element, count] : elements) {
    std::array<uint64_t, 4> w = {};
    std::memcpy(w.data(), any.FingerprintOf(element).data(), sizeof w);
    const Wide mixed = (Wide{w[0]} * w[1]) ^ (Wide{w[2]} * w[3]);
    const uint64_t high =
        w[0] / kLimb + (w[1] / kLimb << 13) + (w[2] / kLimb << 25) + (w[3] / kLimb << 38);
    const std::array<uint64_t, 7> terms = {1,
                                           w[0] % kLimb,
                                           w[1] % kLimb,
                                           w[2] % kLimb,
                                           w[3] % kLimb,
                                           high,
                                           static_cast<uint64_t>(mixed ^ mixed >> 64) % kLimb};
    for (size_t j = 0; j < 4; ++j) {
      for (size_t k = 0; k < 7; ++k) {
        uint64_t& word = words[7 * (j * cells / 4 + w[j] % (cells / 4)) + k];
        word = static_cast<uint64_t>((word + Wide{terms[k]} * (count % kP + kP)) % kP);
      }
    }
  }
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint64_t)};
}

TEST(Sketch, HasTheBytesOfTheSpecification) {
  const Counter elements = {{"", 1}, {"a", -3}, {"b", INT64_MAX}, {"many", 20'000}};
  Sketch sketch = SketchOf({{"", 1}, {"a", -3}, {"b", INT64_MAX}});
  sketch.AddAll(std::vector<std::string_view>(20'000, "many"));
  Multiset set = Multiset::Create(Suite()).value();
  for (const auto& [element, count] : elements) set.Add(element, count);
  using std::string_literals::operator""s;
  const std::string body = "\x89SKTCH\xff\n\1\0\0\0\0\1\0\0\x5a\0\0\0\0\0\0\0\x4e\0\0\0"s +
                           set.digest().ToString() + std::string(8, '\0') +
                           SlowCells(elements, 256);
  EXPECT_EQ(sketch.Serialize(),
            body + Sketch::Create(1, Suite(), "sketch checksum")->FingerprintOf(body));
  EXPECT_EQ(Sketch::Parse(sketch.Serialize())->Serialize(), sketch.Serialize());
}

TEST(Sketch, FindsCountsOfAnySize) {
  const Sketch ours = SketchOf({{"same", 7}, {"more", int64_t{1} << 59}, {"fewer", 1}}, 1000);
  const Sketch theirs = SketchOf({{"same", 7}, {"more", 1}, {"fewer", 100}, {"theirs", 1}});
  const Sketch::Difference difference = ours.Compare(theirs).value();
  EXPECT_TRUE(difference.complete);
  EXPECT_THAT(difference.entries,
              ::testing::UnorderedElementsAre(
                  Sketch::Entry{ours.FingerprintOf("more"), (int64_t{1} << 59) - 1},
                  Sketch::Entry{ours.FingerprintOf("fewer"), -99},
                  Sketch::Entry{ours.FingerprintOf("theirs"), -1}));
  EXPECT_THAT(ours.Compare(ours)->entries, ElementsAre());
}

TEST(Sketch, ShardsMergeAtTheSmallerSize) {
  Sketch large = SketchOf({{"a", 1}, {"b", 2}}, 1000);
  ASSERT_TRUE(large.Merge(SketchOf({{"b", 1}, {"c", 1}})).ok());
  ASSERT_TRUE(large.Merge(large).ok());
  EXPECT_EQ(large.Serialize(), SketchOf({{"a", 2}, {"b", 6}, {"c", 2}}).Serialize());
}

TEST(Sketch, EstimatesWhatItCannotList) {
  Random random(1);
  const std::vector<std::string> messages = RandomMessages(random, 20'000, 16, 16);
  Sketch sketch = SketchOf({{"one row, very often", 1 << 22}}, 100);
  sketch.AddAll(Views(messages));
  const Sketch::Difference difference = sketch.Compare(SketchOf({}, 100)).value();
  EXPECT_FALSE(difference.complete);
  EXPECT_THAT(difference.entries, ElementsAre());
  EXPECT_NEAR(difference.estimate, 20'000, 4000);
}

TEST(Sketch, RefusesWhatDoesNotCompare) {
  EXPECT_FALSE(Sketch::Create(0).ok());
  EXPECT_FALSE(Sketch::Create(1'000'001).ok());
  EXPECT_THAT(Sketch::Create(1, Suite::FromName("K-233").value()).status().message(),
              HasSubstr("gls254"));
  Sketch sketch = SketchOf({{"a", 1}});
  const Sketch other = Sketch::Create(1, Suite(), "d").value();
  EXPECT_THAT(sketch.Compare(other).status().message(), HasSubstr("domains differ"));
  EXPECT_FALSE(sketch.Merge(other).ok());
  EXPECT_EQ(sketch.Serialize(), SketchOf({{"a", 1}}).Serialize());
}

TEST(Sketch, CellsThatHideARowFailTheProof) {
  sketch::Contents forged =
      sketch::Contents::Parse(SketchOf({{"a", 1}, {"hidden", 1}}).Serialize()).value();
  forged.table = sketch::Contents::Parse(SketchOf({{"a", 1}}).Serialize())->table;
  EXPECT_THAT(Sketch::Parse(forged.Serialize().value())->Compare(SketchOf({})).status().message(),
              HasSubstr("do not add up"));
}

Fingerprint RandomFingerprint(Random& random) {
  Fingerprint fingerprint = {Fingerprint::kMasks};
  for (uint64_t& word : fingerprint.words) word &= random();
  return fingerprint;
}

// Small tables fail most often, and each is fullest at the largest capacity that gives its size.
TEST(CellTable, PeelsAtItsCapacity999TimesIn1000) {
  Random random(1);
  for (const auto& [cells, trials] :
       {std::pair{256, 5000}, {512, 4000}, {1024, 2000}, {4096, 1000}}) {
    const size_t capacity = sketch::CapacityOf(cells);
    ASSERT_EQ(sketch::CellsForCapacity(capacity), cells);
    std::vector<Fingerprint> elements(capacity);
    int failures = 0;
    for (int trial = 0; trial < trials; ++trial) {
      std::array<sketch::CellTable, 2> sides = {sketch::CellTable(cells), sketch::CellTable(cells)};
      for (sketch::CellTable& side : sides) {
        std::ranges::generate(elements, [&] { return RandomFingerprint(random); });
        side.AddAll(elements);
      }
      sides[0].Subtract(sides[1]);
      std::vector<CountedFingerprint> found;
      failures += sides[0].Peel(found) && found.size() == 2 * capacity ? 0 : 1;
    }
    EXPECT_LE(failures * 1000, trials) << cells;
  }
}

TEST(CellTable, UnfoldsFromTheCellsThatAFoldLacks) {
  Random random(2);
  sketch::CellTable table(1024);
  for (int i = 0; i < 500; ++i) table.Add({RandomFingerprint(random), i - 250});
  std::string whole;
  table.AppendTo(whole);
  for (const size_t known : {4, 128, 512}) {
    const sketch::CellTable fold = table.Folded(known);
    std::string bytes;
    table.AppendTo(bytes, known);
    std::string again;
    sketch::CellTable::FromBytes(bytes, 1024, &fold).value().AppendTo(again);
    EXPECT_EQ(again, whole);
  }
}

}  // namespace
}  // namespace curvesum::testing
