#include "curvesum/input/file_source.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/descriptor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace curvesum::input {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// All the elements, each followed by a space, or the error.
std::string ReadAll(Source& source) {
  std::string text;
  const absl::StatusOr<ReadResult> read = source.Read({}, [&] {
    return [&](const Batch& batch) {
      for (const std::string_view element : batch.elements) absl::StrAppend(&text, element, " ");
      return absl::OkStatus();
    };
  });
  return read.ok() ? text : std::string(read.status().message());
}

std::unique_ptr<Source> OpenPipe(std::string_view bytes, FileOptions options) {
  std::array<int, 2> ends{};
  EXPECT_EQ(pipe(ends.data()), 0);
  const Descriptor reading(ends[0]);
  const Descriptor writing(ends[1]);
  EXPECT_TRUE(WriteAll(writing.number(), bytes));
  return OpenFileSource(absl::StrCat("/dev/fd/", reading.number()), {}, std::move(options)).value();
}

TEST(FileSource, APipeCanBeReadAgainOnlyIfItIsSpooled) {
  const std::unique_ptr<Source> spooled = OpenPipe("one\ntwo\n", {.spool = true});
  EXPECT_EQ(ReadAll(*spooled), "one two ");
  EXPECT_EQ(ReadAll(*spooled), "one two ");
  const std::unique_ptr<Source> plain = OpenPipe("one\ntwo\n", {});
  EXPECT_EQ(ReadAll(*plain), "one two ");
  EXPECT_THAT(ReadAll(*plain), HasSubstr("only once"));
}

TEST(FileSource, GivesItsColumnsBeforeItIsRead) {
  const std::string path = ::testing::TempDir() + "/columns";
  std::ofstream(path) << "Z,a\n1,2\n";
  const InputOptions options = {.format = Format::kCsv,
                                .choice = {.types = {{"z", ValueType::kNumber}}}};
  EXPECT_THAT(OpenFileSource(path, options).value()->schema().columns,
              ElementsAre(SourceColumn{.name = "a", .position = 1, .own_name = "a"},
                          SourceColumn{.name = "z",
                                       .given_type = ValueType::kNumber,
                                       .position = 0,
                                       .own_name = "Z",
                                       .rule = {.type = ValueType::kNumber}}));
}

}  // namespace
}  // namespace curvesum::input
