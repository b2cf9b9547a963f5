#ifndef CURVESUM_VERIFY_READINGS_H_
#define CURVESUM_VERIFY_READINGS_H_

#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/dataset.h"
#include "curvesum/verify/recipe.h"

namespace curvesum::verify {

// A dataset that is one source, with the flags that it is read by.
struct Reading {
  std::unique_ptr<input::Dataset> dataset;
  Recipe recipe;
};

// Whether the dataset stands for a set of tables under these flags.
inline bool HasManyTables(input::Survey::Kind kind, const input::InputOptions& options) {
  return kind == input::Survey::Kind::kDatabase && !options.database.query;
}

// One for each table if it has many, and otherwise just one. An error begins with its name.
absl::StatusOr<std::vector<Reading>> ReadingsOf(std::unique_ptr<input::Dataset> dataset,
                                                Recipe recipe);

// `flags` with the format that a dataset's name or files tell, unless they give one or it tells
// none. A database has its own, whatever they give.
GivenFlags WithFormatOf(GivenFlags flags, std::string_view name, const input::Survey& survey);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_READINGS_H_
