// One row for each of diff's own flags, which are not about reading a source. The command's parser
// and help, the config file and Python all read it.

#ifndef CURVESUM_VERIFY_JOB_DIFF_FLAGS_H_
#define CURVESUM_VERIFY_JOB_DIFF_FLAGS_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/hash/suite.h"
#include "curvesum/input/options/flags.h"
#include "curvesum/verify/job/table_pairs.h"
#include "curvesum/verify/sides/limits.h"
#include "curvesum/verify/sides/remote/ssh_address.h"

namespace curvesum::verify {

struct DiffOptions {
  // These two are a sketch's, if there is one and they are not given.
  std::optional<Suite> suite = {};
  std::optional<std::string> domain = {};
  std::optional<uint64_t> limit = {};  // On the changes that are shown.
  bool as_is = false;                  // Whether no type carries from one side to the other.
  MemoryLimits memory = {};
  std::optional<int> threads = {};
  std::vector<std::string> key = {};  // None means the primary key, if a side has one.
  // Each after its column. A column may be here again, and then the last one holds.
  std::vector<std::pair<std::string, std::string>> tolerances = {};
  TableRenames table_renames = {};
  bool schema = false;  // Whether notes count as differences.
  bool live = false;
  std::optional<uint64_t> settle = {};  // In seconds.
  std::optional<std::string> sql = {};  // The path of the script.
  bool json = false;
  bool quiet = false;
  SshOptions ssh = {};
};

struct DiffFlag {
  enum class Scope : uint8_t {
    kRun,
    kTable,    // A config file may give it to one table.
    kColumns,  // So too, and among many tables each item is for those that have its column.
  };

  std::string_view name;  // The command has - for _.
  input::Shape shape;
  absl::Status (*read)(const input::Words& words, DiffOptions& options);
  Scope scope;
  std::string_view value_name;
  std::string_view help;
};

std::span<const DiffFlag> AllDiffFlags();
// Null if there is none.
const DiffFlag* DiffFlagNamed(std::string_view name);

// The flags of one place: the command line, the top of a config file, or a table's section there.
struct DiffFlags {
  // As input::Flags::Add.
  absl::Status Add(const DiffFlag& flag, const input::Words& more);
  // Puts these in place of what `options` has.
  void ApplyTo(DiffOptions& options) const;
  input::Flags OfSide(size_t side) const { return input::Flags::OfSide(shared, own[side]); }

  std::map<const DiffFlag*, input::Words> words = {};
  input::Flags shared = {};
  std::array<input::Flags, 2> own = {};
  std::string place = {};  // In a config file, for messages.
};

// All that the user said about a diff. Of these, a later one wins.
struct DiffArguments {
  // What holds for the whole run.
  DiffOptions options() const;
  input::Flags FlagsOf(size_t side) const;

  DiffOptions defaults = {};
  DiffFlags config = {};
  std::map<std::string, DiffFlags> sections = {};  // By the name of a table.
  DiffFlags given = {};
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_DIFF_FLAGS_H_
