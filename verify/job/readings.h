#ifndef CURVESUM_VERIFY_JOB_READINGS_H_
#define CURVESUM_VERIFY_JOB_READINGS_H_

#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/input/dataset.h"
#include "curvesum/verify/job/recipe.h"

namespace curvesum::verify {

// A dataset that is one source, with the flags that it is read by.
struct Reading {
  std::unique_ptr<input::Dataset> dataset;
  Recipe recipe;
};

// Whether the dataset stands for a set of tables under these flags.
inline bool HasManyTables(input::DatasetInfo::Kind kind, const input::InputOptions& options) {
  return kind == input::DatasetInfo::Kind::kDatabase && !options.database.query;
}

// For a command that takes the format from a file's name and first bytes, unless `flags` give one.
input::FindOptions FindingByName(const GivenFlags& flags, input::FileOptions file = {},
                                 Control* control = nullptr);

// One for each table if it has many, and otherwise just one. What is not among the tables is added
// to `not_compared`. An error begins with its name.
absl::StatusOr<std::vector<Reading>> ReadingsOf(
    std::unique_ptr<input::Dataset> dataset, Recipe recipe,
    std::vector<input::NotCompared>* not_compared = nullptr);

// `flags` with the format that a dataset's name or files tell, unless they give one or it tells
// none. A database has its own, whatever they give.
GivenFlags WithFormatOf(GivenFlags flags, std::string_view name, const input::DatasetInfo& info);

// The same, but it fails for a file whose structure we do not read. The error has no name.
absl::StatusOr<GivenFlags> WithReadableFormatOf(GivenFlags flags, std::string_view name,
                                                const input::DatasetInfo& info);

// Whether a folder holds a table in each file, as far as it and its flags say.
bool HoldsSeparateTables(const input::DatasetInfo& info, const GivenFlags& flags);

// The flags for one table of a database or a folder.
GivenFlags FlagsOfTable(GivenFlags flags, const input::TableOutline& table);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_READINGS_H_
