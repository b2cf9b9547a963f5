#include "curvesum/sketch/sketch.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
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

TEST(Sketch, AddGivesWhatAddAllGivesForElementsOfAnyLength) {
  std::vector<std::string> elements(1500);  // They take no room, so only their number ends a batch.
  for (const size_t size : {1, 8191, 2, 8192, 8193, 100'000, 5000, 5000, 3})
    elements.emplace_back(size, 'x');
  for (int i = 0; i < 3000; ++i) elements.push_back(std::to_string(i));
  Sketch all = SketchOf({});
  all.AddAll(std::vector<std::string_view>(elements.begin(), elements.end()));

  Sketch each = SketchOf({});
  std::string reused;
  for (const std::string& element : elements) each.Add(reused = element);
  Sketch merged = SketchOf({{"waiting", 2}});
  ASSERT_TRUE(merged.Merge(each).ok());
  EXPECT_EQ(each.Serialize(), all.Serialize());
  merged.Add("waiting", -2);
  EXPECT_EQ(Sketch(merged).Serialize(), all.Serialize());
}

TEST(Sketch, TwoSketchesEndToEndAreNotCalledDamaged) {
  const std::string one = SketchOf({{"a", 1}}).Serialize();
  EXPECT_THAT(Sketch::Parse(one + one).status().message(), HasSubstr("several tables"));
}

// A sketch of 256 cells, in version 2 of the format, that lists these whatever they are.
std::string Listing(const Digest& digest, std::span<const CountedFingerprint> elements) {
  using std::string_literals::operator""s;
  const auto count = static_cast<uint32_t>(elements.size());
  const std::string body =
      "\x89SKTCH\xff\n\2\0\0\0\0\1\0\0\x5a\0\0\0"s +
      std::string(reinterpret_cast<const char*>(&count), sizeof count) + "\x4e\0\0\0"s +
      digest.ToString() + std::string(8, '\0') +
      std::string(reinterpret_cast<const char*>(elements.data()), elements.size_bytes());
  return body + Sketch::Create(1, Suite(), "sketch checksum")->FingerprintOf(body);
}

TEST(Sketch, AListOfElementsStandsForTheirCells) {
  for (const int size : {0, 1, 64, 65, 120}) {
    Counter counts;
    for (int i = 0; i < size; ++i)
      counts[std::to_string(i)] = i % 2 == 0 ? i + 1 : -(int64_t{1} << 59);
    const Sketch sketch = SketchOf(counts);
    std::vector<CountedFingerprint> elements;
    for (const auto& [element, count] : counts) {
      elements.push_back({{}, count});
      std::memcpy(&elements.back().fingerprint, sketch.FingerprintOf(element).data(), 32);
    }
    std::ranges::sort(elements);
    const std::string listing = Listing(sketch.digest(), elements);
    EXPECT_THAT(sketch.Serialize(), HasSubstr(SlowCells(counts, 256)));
    EXPECT_EQ(Sketch::Parse(listing)->Serialize(), sketch.Serialize());
    EXPECT_EQ(sketch::Contents::Parse(sketch.Serialize())->Serialize(/*may_list=*/true).value(),
              listing);
  }
}

TEST(Sketch, RefusesAMalformedList) {
  using List = std::vector<CountedFingerprint>;
  const Digest digest = SketchOf({}).digest();
  const Fingerprint low = {{1, 2, 3, 4}};
  const Fingerprint high = {{2, 1, 1, 1}};
  for (const List& list :
       {List{{high, 1}, {low, 1}}, List{{low, 1}, {low, 2}}, List{{low, 0}},
        List{{low, int64_t{1} << 60}}, List{{low, INT64_MIN}}, List{{{{0, UINT64_MAX, 0, 0}}, 1}}})
    EXPECT_THAT(Sketch::Parse(Listing(digest, list)).status().message(), HasSubstr("malformed"));
  EXPECT_THAT(Sketch::Parse(Listing(digest, List(257))).status().message(),
              HasSubstr("impossible size"));
  EXPECT_THAT(
      Sketch::Parse(Listing(digest, List{{low, 1}}))->Compare(SketchOf({})).status().message(),
      HasSubstr("do not add up"));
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

TEST(CellTable, LargeCountsHardlyRaiseTheEstimateOfATableWithEmptyCells) {
  Random random(3);
  for (const int64_t most_copies : {1, 16, 1'000'000}) {
    std::vector<CountedFingerprint> elements(500);
    for (CountedFingerprint& element : elements)
      element = {RandomFingerprint(random), static_cast<int64_t>(random() % most_copies) + 1};
    sketch::CellTable table(512);
    table.AddAll(elements);
    EXPECT_NEAR(table.EstimateElements(), 550, 200);
  }
}

// Whichever of them are lists, and however full their words are before they are reduced.
TEST(CellTable, TablesOfAnyFullnessAddAndSubtract) {
  Random random(4);
  const auto bytes_of = [](const sketch::CellTable& table) {
    std::string bytes;
    table.AppendTo(bytes);
    return bytes;
  };
  for (int trial = 0; trial < 200; ++trial) {
    std::array<sketch::CellTable, 2> sides = {sketch::CellTable(64), sketch::CellTable(256)};
    sketch::CellTable expected = sketch::CellTable::FromBytes(bytes_of(sides[0]), 64).value();
    const int64_t sign = trial % 2 == 0 ? 1 : -1;
    for (const size_t side : {0, 1}) {
      for (size_t left = random() % (size_t{1} << random() % 10); left > 0; --left) {
        CountedFingerprint element = {RandomFingerprint(random),
                                      static_cast<int64_t>(random()) / 2};
        sides[side].AddAll({&element, 1});
        if (side == 1) element.count *= sign;
        expected.AddAll({&element, 1});
      }
    }
    sign == 1 ? sides[0].Merge(sides[1]) : sides[0].Subtract(sides[1]);
    ASSERT_EQ(bytes_of(sides[0]), bytes_of(expected));
    ASSERT_EQ(sides[0].total(), expected.total());
    ASSERT_TRUE(expected.IsConsistent());
  }
}

TEST(CellTable, UnfoldsFromTheCellsThatAFoldLacks) {
  Random random(2);
  sketch::CellTable table(1024);
  for (int i = 0; i < 500; ++i)
    table.AddAll(std::array{CountedFingerprint{RandomFingerprint(random), i - 250}});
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
