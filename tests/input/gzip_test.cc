// This runs once for each library that can unpack gzip.

#define ZLIB_CONST
#include <zlib.h>

#include <random>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/storage/decoder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace curvesum::input {
namespace {

using ::testing::HasSubstr;

std::string Text(size_t size) {
  std::mt19937 random(size);
  std::string text;
  while (text.size() < size) text += std::to_string(random() % 300) + ",same\n";
  return text.substr(0, size);
}

// With `every_field`, the header has a name, a comment, extra bytes and a checksum of its own.
std::string Packed(std::string_view text, int level, bool every_field) {
  z_stream stream = {};
  EXPECT_EQ(deflateInit2(&stream, level, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY), Z_OK);
  std::string label = "orders.csv";
  gz_header header = {};
  header.extra = header.name = header.comment = reinterpret_cast<Bytef*>(label.data());
  header.extra_len = label.size();
  header.hcrc = 1;
  if (every_field) deflateSetHeader(&stream, &header);
  std::string packed(text.size() + 1000, '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  EXPECT_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

absl::StatusOr<std::string> Unpacked(std::string_view packed, size_t in_step, size_t out_step) {
  const auto decoder = NewGzipDecoder();
  std::string text;
  std::string room(out_step, '\0');
  for (bool moved = true; moved;) {
    std::string_view in = packed.substr(0, in_step);
    std::span<char> out = room;
    CURVESUM_RETURN_IF_ERROR(decoder->Decode(in, out));
    moved = in.data() != packed.data() || out.data() != room.data();
    packed.remove_prefix(in.data() - packed.data());
    text.append(room.data(), out.data());
  }
  EXPECT_EQ(packed, "");
  CURVESUM_RETURN_IF_ERROR(decoder->Finish());
  return text;
}

TEST(Gzip, TheCutsInTheInputAndTheOutputDoNotMatter) {
  for (const int level : {0, 1, 9}) {
    std::string text;
    std::string packed;
    for (const size_t size : {0, 1, 70'000, 300, 0}) {
      text += Text(size);
      packed += Packed(Text(size), level, /*every_field=*/size % 300 == 0);
    }
    for (const size_t in_step : {1, 2, 3, 7, 8, 9, 11, 1000, 1 << 20}) {
      for (const size_t out_step : {1, 299, 1 << 20}) {
        ASSERT_TRUE(Unpacked(packed, in_step, out_step).value_or("") == text)
            << level << " " << in_step << " " << out_step
            << Unpacked(packed, in_step, out_step).status();
      }
    }
  }
}

TEST(Gzip, EveryShorterFileIsCutShort) {
  const std::string packed = Packed(Text(200), 6, /*every_field=*/true);
  for (size_t size = 1; size < packed.size(); ++size) {
    for (const std::string& before : {std::string(), packed}) {
      EXPECT_THAT(Unpacked(before + packed.substr(0, size), 50, 50).status().message(),
                  HasSubstr("cut short"))
          << size;
    }
  }
}

TEST(Gzip, NoFlippedBitGivesOtherData) {
  const std::string text = Text(300);
  const std::string packed = Packed(text, 6, /*every_field=*/true);
  int accepted = 0;
  for (size_t bit = 0; bit < 8 * packed.size(); ++bit) {
    std::string damaged = packed;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    const absl::StatusOr<std::string> result = Unpacked(damaged, 1 << 10, 1 << 10);
    accepted += result.ok() ? 1 : 0;
    ASSERT_EQ(result.value_or(text), text) << bit;
  }
  EXPECT_LT(accepted, 16);  // Such as the bits that fill up the last byte of the data.
}

}  // namespace
}  // namespace curvesum::input
