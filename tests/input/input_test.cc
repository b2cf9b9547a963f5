#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <thread>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/file_source.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/input/text/block_totals.h"
#include "curvesum/input/text/byte_mask.h"
#include "curvesum/tests/input/reference.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace curvesum::input {
namespace {

using namespace std::string_view_literals;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Gt;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Lt;

Outcome Read(std::string_view bytes, const InputOptions& options = {}) {
  return ReadReally(StringStream(bytes, 1), options, {});
}

absl::Status Discard(const Batch& /*batch*/) { return absl::OkStatus(); }

TEST(Input, FollowsTheRulesForLines) {
  EXPECT_EQ(Read(""), Outcome());
  EXPECT_EQ(Read("\xef\xbb\xbf"), Outcome());
  EXPECT_THAT(Read("\n").elements, ElementsAre(""));
  EXPECT_THAT(Read("a\r\nb\r\r\nc\rd\n\ne\r").elements, ElementsAre("", "a", "b\r", "c\rd", "e"));
  EXPECT_THAT(Read("\xef\xbb\xbfx\n\xef\xbb\xbfy").elements, ElementsAre("x", "\xef\xbb\xbfy"));
  EXPECT_THAT(Read("\xef\xbb\xbfx\r\n", {.raw = true}).elements, ElementsAre("\xef\xbb\xbfx\r"));
  EXPECT_THAT(Read("\r\n\n \n", {.skip_blank = true}).elements, ElementsAre(" "));
}

TEST(Input, FollowsTheRulesForNulAndHex) {
  EXPECT_THAT(Read("\x1f\x8b\r\n\0\0z"sv, {.format = Format::kNul}).elements,
              ElementsAre("", "\x1f\x8b\r\n", "z"));
  EXPECT_THAT(Read("0a0D\r\n\n00", {.format = Format::kHex}).elements,
              ElementsAre("", "\0"sv, "\n\r"));
}

TEST(Input, TakesPackedBytesAsTheyAreIfRaw) {
  for (const std::string_view magic : {"\x1f\x8b", "\x28\xb5\x2f\xfd", "\x5e\x2a\x4d\x18"}) {
    EXPECT_THAT(Read(magic).error, HasSubstr("cut short"));
    EXPECT_THAT(Read(magic, {.raw = true}).elements, ElementsAre(magic));
  }
}

std::string RandomInput(std::mt19937& random, const InputOptions& options) {
  const std::string_view alphabet =
      options.format == Format::kHex ? "0123456789abcdefABCDEF" : "abcdefgh \r\n\0\x8a\xff"sv;
  const size_t longest = std::array{2, 20, 100}[random() % 3];
  std::string bytes = random() % 8 == 0 ? "\xef\xbb\xbf" : "";
  for (size_t lines = random() % 300; lines > 0; --lines) {
    for (size_t size = 2 * (random() % longest); size > 0; --size) {
      bytes += alphabet[random() % alphabet.size()];
    }
    if (random() % 400 == 0) bytes += random() % 2 == 0 ? "g0" : "0";
    if (!options.raw && random() % 4 == 0) bytes += '\r';
    if (lines > 1 || random() % 2 == 0) bytes += options.terminator();
  }
  return bytes;
}

std::string RandomCell(std::mt19937& random, Format format, bool escapes) {
  const auto pieces = [&](std::initializer_list<std::string_view> choices) {
    std::string text;
    for (size_t count = random() % std::array{2, 5, 90}[random() % 3]; count > 0; --count) {
      text += std::data(choices)[random() % choices.size()];
    }
    return text;
  };
  if (random() % 1500 == 0) return pieces({"\"", "\\", ",", "\n", "x"});
  if (random() % 8 == 0) return random() % 2 == 0 ? "\\N" : "NA";
  if (format == Format::kPgText) {
    return pieces({"a", "7", "\"", "\\\\", "\\n", "\\,", "\\\n", "\\x", "\\x4", "\\10", "\\N"});
  }
  if (format == Format::kMysqlText)
    return pieces({"a", "\r", "\"", "\\\\", "\\n", "\\,", "\\\n", "\\0", "\\Z", "\\x4", "\\N"});
  if (escapes && random() % 2 == 0)
    return "\"" + pieces({"a", "\"\"", ",", "\n", "\\\"", "\\\\", "\\a", "\\,"}) + "\"";
  if (!escapes && random() % 2 == 0)
    return "\"" + pieces({"a", "\"\"", ",", "\n", "\r\n", "\r", "\\"}) + "\"";
  return random() % 4 == 0 ? "" : "b" + pieces({"a", "\"", " ", "\\", "\0"sv});
}

// Few of its cells need decoding, so the reader takes its rows many at a time.
std::string UsualTable(std::mt19937& random, const InputOptions& options) {
  const size_t width = std::array{1, 2, 5, 600}[random() % 4];
  const std::string end = options.format == Format::kMysqlText || random() % 2 == 0 ? "\n" : "\r\n";
  std::string bytes;
  for (size_t i = 0; i < width; ++i) bytes += "c" + std::to_string(i) + (i + 1 < width ? "," : end);
  const size_t cells = width * (1200 / width);
  for (size_t i = 1; i <= cells; ++i) {
    const std::array<std::string, 6> rare = {"",        "\\N",  "NA",
                                             "\"a,b\"", "\"\"", std::string(random() % 70, 'x')};
    if (random() % 200 == 0) {
      bytes += RandomCell(random, options.format, /*escapes=*/false);
    } else if (const size_t kind = random() % 12; kind < rare.size()) {
      bytes += options.format != Format::kCsv && kind == 3 ? "\\," : rare[kind];
    } else {
      bytes += std::to_string(random() % 1000);
    }
    bytes += (i % width == 0) != (random() % 4000 == 0) ? end : ",";
  }
  return bytes;
}

std::string RandomTable(std::mt19937& random, const InputOptions& options) {
  const Format format = options.format;
  const size_t width = 1 + random() % 4;
  std::string bytes = std::string("Z,b, c ,10").substr(0, std::array{1, 3, 7, 10}[width - 1]);
  const auto any_line_end = [&] {
    return std::array{"\n", "\n", "\r\n", "\r"}[random() % (format == Format::kMysqlText ? 2 : 4)];
  };
  const std::string end = any_line_end();
  for (size_t rows = random() % 100; rows > 0; --rows) {
    bytes += format == Format::kCsv || random() % 500 == 0 ? any_line_end() : end;
    if (random() % 300 == 0) continue;
    for (size_t i = 0; i < width; ++i)
      bytes += (i == 0 ? "" : ",") + RandomCell(random, format, options.escape.has_value());
  }
  return bytes + std::array<std::string, 7>{"",
                                            end,
                                            end,
                                            end + "\\.\n",
                                            end + "\\.\n\n\n",
                                            end + "\\.\n\nx",
                                            end + end}[random() % 7];
}

TEST(Input, AgreesWithTheNaiveReaderOnEverySchedule) {
  std::array<int, static_cast<size_t>(Format::kMysqlText) + 1> failures = {};
  constexpr int kRoundsEach = 400;
  for (size_t seed = 0; seed < kRoundsEach * failures.size(); ++seed) {
    std::mt19937 random(seed);
    InputOptions options = {.format = static_cast<Format>(seed % failures.size()),
                            .raw = random() % 4 == 0,
                            .skip_blank = random() % 4 == 0};
    if (random() % 3 == 0) options.max_element_bytes = random() % 100;
    if (options.is_table()) {
      options.delimiter = ',';
      options.allow_empty = true;
      options.empty_as_null = random() % 4 == 0;
      if (random() % 4 == 0) options.null = {"NA", "b"};
      if (options.format == Format::kCsv && random() % 3 == 0) options.escape = '\\';
      options.narrow = seed % 5 != 0;
    }
    const std::string bytes =
        options.is_table() ? RandomTable(random, options) : RandomInput(random, options);
    const ReadOptions schedule = {
        .threads = std::array{1, 2, 3, 8}[random() % 4],
        .block_bytes = std::array<size_t, 7>{1, 7, 63, 64, 65, 500, 9999}[random() % 7]};
    const Outcome expected = ReadNaively(bytes, options);
    failures[seed % failures.size()] += expected.error.empty() ? 0 : 1;
    ASSERT_EQ(ReadReally(StringStream(bytes, 1 + random() % 200), options, schedule), expected)
        << "seed " << seed;
  }
  EXPECT_THAT(failures, Each(AllOf(Gt(kRoundsEach / 10), Lt(kRoundsEach * 3 / 4))));
}

TEST(Input, AgreesWithTheNaiveReaderOnUsualRows) {
  constexpr int kRounds = 300;
  int failures = 0;
  for (int seed = 0; seed < kRounds; ++seed) {
    std::mt19937 random(seed);
    InputOptions options = {
        .format = std::array{Format::kCsv, Format::kPgText, Format::kMysqlText}[seed % 3],
        .delimiter = ',',
        .allow_empty = true,
        .empty_as_null = random() % 4 == 0};
    if (random() % 4 == 0) options.null = {"NA", "7"};
    options.narrow = seed % 5 != 0;
    const std::string bytes = UsualTable(random, options);
    const ReadOptions schedule = {.block_bytes = std::array<size_t, 2>{999, 99999}[random() % 2]};
    const Outcome expected = ReadNaively(bytes, options);
    failures += expected.error.empty() ? 0 : 1;
    ASSERT_EQ(ReadReally(StringStream(bytes, 4000), options, schedule), expected) << seed;
  }
  EXPECT_THAT(failures, AllOf(Gt(kRounds / 10), Lt(kRounds * 3 / 4)));
}

TEST(Input, LosesNothingBetweenBatches) {
  for (const size_t lines : {2047, 2048, 2049, 4096, 10000}) {
    std::string bytes;
    for (size_t i = 0; i < lines; ++i) bytes += std::to_string(i) + "\n";
    EXPECT_EQ(Read(bytes), ReadNaively(bytes, {}));
    const InputOptions csv = {.format = Format::kCsv, .delimiter = ','};
    EXPECT_EQ(Read("n\n" + bytes, csv), ReadNaively("n\n" + bytes, csv));
  }
}

TEST(Input, TheLimitIsExact) {
  for (const size_t block_bytes : {1, 3, 4, 5, 6, 100}) {
    const auto error = [&](std::string_view bytes, Format format) {
      return ReadReally(StringStream(bytes, 9), {.format = format, .max_element_bytes = 4},
                        {.block_bytes = block_bytes})
          .error;
    };
    EXPECT_THAT(error("1234\r\n1234\n1234\r", Format::kLines), IsEmpty());
    EXPECT_EQ(error("\n12345\n", Format::kLines), "line 2");
    EXPECT_EQ(error("\n1234\r\r\n", Format::kLines), "line 2");
    EXPECT_EQ(error("1234\0abcde"sv, Format::kNul), "element 2");
    EXPECT_EQ(error("11223344\r\n1122334455", Format::kHex), "line 2");
    EXPECT_THAT(error("a,b\r\n1,34\r\n\"\n\",", Format::kCsv), IsEmpty());
    EXPECT_EQ(error("a,b\n\"\n\",\n1,345\n", Format::kCsv), "line 4");
  }
}

TEST(Input, StopsReadingOnceTheLimitIsPassed) {
  struct Endless final : ByteStream {
    explicit Endless(size_t& given) : given(given) {}
    absl::StatusOr<size_t> Read(std::span<char> out) override {
      std::ranges::fill(out, 'x');
      given += out.size();
      return out.size();
    }
    size_t& given;
  };
  size_t given = 0;
  EXPECT_EQ(ReadReally(std::make_unique<Endless>(given), {.raw = true, .max_element_bytes = 1000},
                       {.threads = 4, .block_bytes = 64})
                .error,
            "line 1");
  EXPECT_EQ(given, 1001);
}

TEST(Input, AReadErrorCountsAfterTheLinesBeforeIt) {
  for (const int threads : {1, 4}) {
    for (const size_t block_bytes : {2, 100}) {
      const auto error = [&](std::string_view bytes) {
        return ReadReally(StringStream(bytes, 5, absl::DataLossError("disk")),
                          {.format = Format::kHex},
                          {.threads = threads, .block_bytes = block_bytes})
            .error;
      };
      EXPECT_EQ(error(""), "disk");
      EXPECT_EQ(error("00\n11\n22\n"), "disk");
      EXPECT_EQ(error("00\n11\n22\n3"), "disk");
      EXPECT_EQ(error("00\n11\nxx\n3"), "line 3");
    }
  }
}

TEST(Input, PassesOnTheErrorOfASink) {
  const absl::Status full = absl::ResourceExhaustedError("full");
  EXPECT_EQ(ReadStream(StringStream("00\nxx\n", 9), {.format = Format::kHex}, {},
                       [&] { return [&](auto) { return absl::Status(full); }; })
                .status(),
            full);
}

TEST(Input, StartsThreadsOnlyForLongInput) {
  const auto sinks = [](size_t size) {
    const std::string bytes(size, '\n');
    int count = 0;
    EXPECT_EQ(ReadStream(StringStream(bytes, size), {}, {.threads = 2, .block_bytes = 100},
                         [&] {
                           ++count;
                           return Discard;
                         })
                  ->elements,
              size);
    return count;
  };
  EXPECT_EQ(sinks(199), 1);
  EXPECT_EQ(sinks(10000), 2);
}

TEST(Input, HoldsOneHugeLineAtATime) {
  std::string bytes;
  for (int i = 0; i < 30; ++i) bytes += std::string(1000, 'x') + "\n";
  std::atomic<int> held = 0;
  const auto sink = [&](const Batch& /*batch*/) {
    EXPECT_EQ(++held, 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    --held;
    return absl::OkStatus();
  };
  EXPECT_EQ(ReadStream(StringStream(bytes, 99), {}, {.threads = 8, .block_bytes = 8},
                       [&] { return sink; })
                ->elements,
            30);
}

TEST(BlockTotals, ReportsTheFirstErrorWhateverTheOrder) {
  const std::array<SplitResult, 4> blocks = {
      {{.lines = 10},
       {.lines = 5, .status = absl::InvalidArgumentError("first"), .bad_line = true},
       {.lines = 7},
       {.status = absl::InvalidArgumentError("second"), .bad_line = true}}};
  std::array<size_t, 4> order = {0, 1, 2, 3};
  do {
    BlockTotals totals(Format::kLines, 0);
    for (const size_t block : order) totals.Record(block, blocks[block]);
    EXPECT_EQ(totals.Total().status().message(), "line 16: first");
  } while (std::ranges::next_permutation(order).found);
}

TEST(Hex, NamesWhatIsWrong) {
  const auto error = [](std::string_view text) {
    const auto new_sink = [] { return Discard; };
    return std::string(ReadStream(StringStream(text, 1), {.format = Format::kHex}, {}, new_sink)
                           .status()
                           .message());
  };
  EXPECT_EQ(error("abc"), "line 1: odd number of hex digits");
  EXPECT_EQ(error("0x12"), "line 1: 'x' in column 2 is not a hex digit");
  EXPECT_EQ(error("abcd "), "line 1: ' ' in column 5 is not a hex digit");
  EXPECT_EQ(error("ab\xff\xff"), "line 1: '\\xff' in column 3 is not a hex digit");
}

TEST(ByteMask, FindsExactlyTheWantedBytes) {
  for (int wanted = 0; wanted < 256; ++wanted) {
    std::mt19937 random(wanted);
    std::array<char, kMaskBytes> bytes{};
    uint64_t expected = 0;
    for (size_t i = 0; i < bytes.size(); ++i) {
      const int difference = std::array{0, 0, 1, 0x80, 0x7f, 0xff}[random() % 6];
      bytes[i] = static_cast<char>(wanted ^ difference);
      if (difference == 0) expected |= uint64_t{1} << i;
    }
    EXPECT_EQ(ByteMask(bytes.data(), static_cast<char>(wanted)), expected);
    EXPECT_EQ(PortableByteMask(bytes.data(), static_cast<char>(wanted)), expected);
  }
}

}  // namespace
}  // namespace curvesum::input
