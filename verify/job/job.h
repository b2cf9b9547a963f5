#ifndef CURVESUM_VERIFY_JOB_JOB_H_
#define CURVESUM_VERIFY_JOB_JOB_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/dataset.h"
#include "curvesum/verify/job/diff_flags.h"
#include "curvesum/verify/job/operand.h"
#include "curvesum/verify/job/table_arguments.h"
#include "curvesum/verify/job/table_pairs.h"

namespace curvesum::verify {

// One table on both sides of a diff, ready to be read.
struct Comparison {
  std::array<Operand, 2> operands;
  DiffOptions options;
};

// What a command reads: which tables, where each lies, by which flags, and what is left out.
// Nothing that runs a job asks again whether a name is a database, or what format a file has.
// Errors begin with the name that they are about.
class Job {
 public:
  // Which operands stand for many tables. What the first leaves out is an error, and the second
  // takes a folder as one table. A folder whose files are named as parts is always one.
  enum class Expand : uint8_t { kNothing, kDatabases, kDatabasesAndFolders };

  static absl::StatusOr<Job> Of(Operand operand, Expand expand = Expand::kDatabases);
  // A diff, of operands that FindSides has found.
  static absl::StatusOr<Job> Of(std::array<Operand, 2> operands, DiffArguments arguments);
  // The tables that a manifest lists, as the left side, and a database.
  static absl::StatusOr<Job> Of(input::TableList stored, Operand database,
                                const TableRenames& renames);

  // A job that has only one has it second.
  const std::vector<Operand>& operands() const { return operands_; }
  bool has_many_tables() const { return many_; }
  bool is_of_folders() const;
  // Unless it has many, there is one, with no name.
  const std::vector<TablePair>& tables() const { return tables_.pairs; }
  const std::vector<input::NotCompared>& not_compared() const { return tables_.not_compared; }
  const std::vector<std::string>& warnings() const { return tables_.warnings; }
  // The right side's name for a table, if that differs from the left's in more than letter case.
  std::string OtherNameOf(const TablePair& table) const;
  const DiffOptions& options() const { return options_; }

  // These give a table that the sides have, with its format among its flags. There can be more
  // files than descriptors, so each table is used before the next is opened. The first is not for a
  // diff.
  absl::StatusOr<Operand> Open(const TablePair& table) const;
  absl::StatusOr<Comparison> OpenBoth(const TablePair& table) const;
  // For a table that a side does not list. Fails if that side's server may only be hiding it.
  absl::Status RequireAbsent(const TablePair& table) const;
  // For a command that takes one table, or one file's elements.
  absl::StatusOr<Operand> OpenTheOnlyTable() const;

 private:
  explicit Job(Operand&& right) { operands_[1] = std::move(right); }

  absl::Status ListTables(size_t side);
  absl::Status RequireComplete(size_t side, bool against_narrow);
  absl::Status ListAlone(bool against_narrow);
  absl::Status PairBothLists(DiffArguments arguments);
  absl::Status BindOwnFlags();
  absl::StatusOr<Operand> TableOf(size_t side, const TablePair& table) const;

  std::vector<Operand> operands_ = std::vector<Operand>(2);
  DiffOptions options_;
  TableArguments arguments_;
  bool many_ = false;
  bool alone_ = false;  // Whether there is no left side, not even a manifest.
  std::array<input::TableList, 2> lists_;
  TablePairs tables_ = {{{"", {0, 0}}}};
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_JOB_H_
