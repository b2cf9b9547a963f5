// A producer of Arrow's C structures for tests, which can also make corrupt ones.

#ifndef CURVESUM_TESTS_INPUT_ARROW_DATA_H_
#define CURVESUM_TESTS_INPUT_ARROW_DATA_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/formats/arrow/arrow_source.h"
#include "curvesum/table/arrow/abi.h"

namespace curvesum::testing {

// An array, and its type. Each buffer is copied to an allocation of exactly its size, so that ASan
// sees any read beyond it.
struct ArrowData {
  std::string format;
  int64_t length = 0;
  std::vector<std::optional<std::string>> buffers = {};  // The first is the validity.
  std::string name = {};
  int64_t offset = 0;
  std::string metadata = {};
  std::vector<ArrowData> children = {};
  std::vector<ArrowData> dictionary = {};  // One at most.
};

template <typename T>
std::string BytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <typename T>
ArrowData Numbers(std::string format, const std::vector<T>& values) {
  return {std::move(format), std::ssize(values), {std::nullopt, BytesOf(values)}};
}

ArrowData Strings(const std::vector<std::optional<std::string>>& values);
// Its columns are named a, b and so on.
ArrowData Table(std::vector<ArrowData> columns);

// What a producer can see of its reader.
struct ProducerLog {
  int held = 0;  // The arrays that have been handed over and not released.
  int most_held = 0;
  bool used_by_another_thread = false;
};

// One stream of these arrays, which have the type of the first. After them it fails with `error`,
// unless that is 0.
table::ArrowArrayStream ExportStream(std::vector<ArrowData> arrays, int error = 0,
                                     ProducerLog* log = nullptr);
// The same, anew for each reading.
input::ArrowStreams StreamOf(std::vector<ArrowData> arrays, int error = 0,
                             ProducerLog* log = nullptr);

// All the columns of `table`.
input::ArrowOptions AllColumns(const ArrowData& table, const table::ColumnChoice& choice = {});

// The elements of a source, in order of their origins.
absl::StatusOr<std::vector<std::string>> ReadArrow(input::ArrowStreams streams,
                                                   input::ArrowOptions options, int threads = 1);

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_INPUT_ARROW_DATA_H_
