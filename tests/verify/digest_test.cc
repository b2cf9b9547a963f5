#include "curvesum/verify/manifest/digest.h"

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <thread>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/control.h"
#include "curvesum/base/status.h"
#include "curvesum/input/dataset.h"
#include "curvesum/verify/diff/sketching.h"
#include "curvesum/verify/distinct_values.h"
#include "curvesum/verify/manifest/digest_operand.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace curvesum::verify {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// A file of several blocks, which a test changes after the first batch has been hashed.
class ChangingFile : public ::testing::Test {
 protected:
  ChangingFile() {
    std::ofstream(path_) << Lines('a');
    std::filesystem::last_write_time(path_, written_);
  }

  static std::string Lines(char letter) {
    std::string lines;
    for (int i = 0; i < 20'000; ++i) absl::StrAppend(&lines, std::string(40, letter), i, "\n");
    return lines;
  }

  absl::StatusOr<DigestResult> DigestWhile(const std::function<void()>& change) const {
    bool changed = false;
    const auto poll = [&] {
      if (!std::exchange(changed, true)) change();
      return absl::OkStatus();
    };
    return DigestOperand(FindOperand(path_, {}).value(), MultisetSum::Create(Suite()).value(),
                         {.poll = poll});
  }

  std::string ErrorAfter(const std::function<void()>& change) const {
    return std::string(DigestWhile(change).status().message());
  }

  void OverwriteWith(const std::string& text) const { std::ofstream(path_, std::ios::in) << text; }

  const std::string path_ = ::testing::TempDir() + "/changing";
  const std::filesystem::file_time_type written_ =
      std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
};

TEST_F(ChangingFile, Truncated) {
  EXPECT_THAT(ErrorAfter([&] { std::filesystem::resize_file(path_, 500'000); }),
              HasSubstr("was truncated"));
}

TEST_F(ChangingFile, Overwritten) {
  EXPECT_THAT(ErrorAfter([&] { OverwriteWith(Lines('b')); }), HasSubstr("was overwritten"));
}

TEST_F(ChangingFile, OverwrittenWithMore) {
  EXPECT_THAT(ErrorAfter([&] { OverwriteWith(Lines('b') + "more\n"); }),
              HasSubstr("changed while it was read"));
}

TEST_F(ChangingFile, OverwrittenWithItsTimePutBack) {
  std::this_thread::sleep_for(std::chrono::milliseconds(20));  // File times move in ticks.
  const auto change = [&] {
    OverwriteWith(Lines('b'));
    std::filesystem::last_write_time(path_, written_);
  };
  EXPECT_THAT(ErrorAfter(change), HasSubstr("changed while it was read"));
}

// These read the file a second time too, since only that tells a touch from a change.
TEST_F(ChangingFile, ASketchAndDistinctValuesNoticeAChangeWithItsTimePutBack) {
  for (const char letter : {'a', 'b'}) {
    const auto finding = [&] {
      OverwriteWith(Lines('a'));
      std::filesystem::last_write_time(path_, written_);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      auto change = [this, letter, changed = false](uint64_t done, uint64_t /*size*/) mutable {
        if (done < 400'000 || std::exchange(changed, true)) return;
        OverwriteWith(Lines(letter));
        std::filesystem::last_write_time(path_, written_);
      };
      return input::FindOptions{.file = {.progress = change}};
    };
    const absl::Status expected =
        letter == 'a' ? absl::OkStatus() : At(path_, input::ChangedBetweenReadings());
    Control control;
    EXPECT_EQ(SketchOperand(FindOperand(path_, finding()).value(), {}, control).status(), expected);
    EXPECT_EQ(DistinctValues::Read(path_, finding(), {}, SIZE_MAX).status(), expected);
  }
}

TEST_F(ChangingFile, OnlyGrown) {
  const DigestResult result =
      DigestWhile([&] { std::ofstream(path_, std::ios::app) << "more\n"; }).value();
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("grew")));
  EXPECT_EQ(result.total.summary(), DigestWhile([] {})->total.summary());
}

TEST_F(ChangingFile, ReplacedByARename) {
  const Summary before = DigestWhile([] {})->total.summary();
  std::ofstream(path_ + ".new") << Lines('b');
  const DigestResult result =
      DigestWhile([&] { std::filesystem::rename(path_ + ".new", path_); }).value();
  EXPECT_THAT(result.warnings, IsEmpty());
  EXPECT_EQ(result.total.summary(), before);
}

}  // namespace
}  // namespace curvesum::verify
