#include "curvesum/cli/arguments/diff_arguments.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/cli/arguments/flag_values.h"
#include "curvesum/verify/diff/side_pair.h"

namespace curvesum::cli {
namespace {

constexpr uint64_t kDefaultLimit = 20;

constexpr const char* kSidesFormatHelp =
    "What an element is (default: by its first bytes, or a name that ends in .csv, .tsv, .json, "
    ".jsonl, .ndjson or .parquet, packed or not; otherwise as on the other side, or lines)";

constexpr const char* kDiffExamples =
    R"(Any input flag can be given to one side, as --left-FLAG or --right-FLAG.

Examples:
  curvesum diff mysql://user@old/shop postgresql://user@new/shop
  curvesum diff 'sqlite:shop.db#orders' lake/orders
  curvesum diff --format tree /data /mnt/backup/data
  curvesum diff old.csv new.csv.gz
  curvesum diff --key id --type price=number --right-rename cost=price a.csv b.csv
  psql -c 'COPY t TO STDOUT (CSV, HEADER)' | curvesum diff - backup.csv
  curvesum diff orders.csv ssh://replica/exports/orders.csv
  curvesum diff monday.sketch orders.csv

Exit status: 0 if they are the same, 1 if they differ, 2 on any error.)";

constexpr const char* kSketchExamples = R"(Examples:
  curvesum sketch --output monday.sketch orders.csv
  curvesum sketch --output all.sketch part1.sketch part2.sketch
  curvesum diff monday.sketch orders.csv)";

std::string PrefixOf(size_t side) { return absl::StrCat(verify::kSideNames[side], "-"); }

}  // namespace

DiffArguments::DiffArguments(CLI::App& app)
    : command_(
          *app.add_subcommand("diff", "List the rows or lines that two sources do not share")) {
  verify::DiffOptions& options = request_.options;
  command_.footer(kDiffExamples);
  AddOperands(command_, "SOURCE",
              "The left and the right: each a file, -, a folder, a database's URL, a sketch or "
              "ssh://[user@]host[:port]/SOURCE",
              request_.sources);
  AddValue(command_, "--key", "A,B",
           "Pair changed rows by these columns (default: by the primary key, or by most cells in "
           "common)",
           By(ReadNames, options.key))
      ->take_all();
  AddValue(command_, "--limit", "N", "Show at most N rows (default: 20, or with --json all)",
           By(ReadCount, options.limit));
  command_.add_flag("--json", request_.json,
                    "Print one JSON object for each row, and then a summary");
  command_.add_flag("--as-is", options.as_is, "Apply no type that one side knows to the other");
  AddValue(command_, "--max-memory", "BYTES",
           "Beyond this, use more passes and temporary files (default: 256M)",
           By(ReadMemory, options.memory));
  AddValue(command_, "--rsh", "COMMAND", "Use this in place of ssh", Into(request_.ssh.shell));
  AddValue(command_, "--remote-program", "PATH", "Where curvesum is on the remote side",
           Into(request_.ssh.program));
  AddSuite(command_, options.suite);
  AddDomainAndThreads(command_, shared_.recipe.domain, options.threads);
  AddInputFlags(command_, "", kSidesFormatHelp, shared_.recipe.input);
  for (const size_t side : {0, 1})
    AddInputFlags(command_, PrefixOf(side), kSidesFormatHelp, request_.flags[side].recipe.input);
}

absl::StatusOr<DiffRequest> DiffArguments::Finish() {
  if (request_.sources.size() != 2) {
    return absl::InvalidArgumentError(
        absl::StrCat("diff takes two sources, not ", request_.sources.size()));
  }
  NoteGivenFlags(command_, "", shared_);
  if (shared_.names.erase("domain") != 0) request_.options.domain = shared_.recipe.domain;
  for (const size_t side : {0, 1}) {
    verify::GivenFlags& flags = request_.flags[side];
    NoteGivenFlags(command_, PrefixOf(side), flags);
    flags.recipe = Override(shared_.recipe, flags);
    std::ranges::set_difference(shared_.names, flags.names,
                                std::inserter(flags.shared, flags.shared.end()));
    flags.names.insert(shared_.names.begin(), shared_.names.end());
  }
  if (!request_.options.limit && !request_.json) request_.options.limit = kDefaultLimit;
  return request_;
}

void AddSketch(CLI::App& app, SketchRequest& request) {
  CLI::App& command =
      *app.add_subcommand("sketch", "Write a small file that `diff` can take in place of the data");
  command.footer(kSketchExamples);
  AddInputs(command, "SOURCE", request, kFormatByNameHelp);
  AddValue(command, "--output", "FILE", "Where to write it; - is standard output",
           Into(request.output))
      ->required();
  AddValue(command, "--capacity", "N",
           "How many rows may differ, from 1 to 1000000 (default: 1000)",
           By(ReadCount, request.capacity));
  AddSuite(command, request.suite);
  AddDomainAndThreads(command, request.flags.recipe.domain, request.threads);
}

}  // namespace curvesum::cli
