#include "curvesum/cli/arguments/diff_arguments.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/cli/arguments/input_flags.h"
#include "curvesum/verify/diff/side_pair.h"

namespace curvesum::cli {
namespace {

constexpr uint64_t kDefaultLimit = 20;

constexpr const char* kFormatOfSides =
    " (default: by its first bytes, or a name that ends in .csv, .tsv, .json, .jsonl, .ndjson or "
    ".parquet, packed or not; otherwise as on the other side, or lines)";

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

// A number of bytes, or with K, M or G after it of their binary multiples.
absl::Status ReadMemory(std::string_view value, verify::MemoryLimits& memory) {
  const size_t digits = std::min(value.find_first_not_of("0123456789"), value.size());
  const std::string unit = absl::AsciiStrToUpper(value.substr(digits));
  std::optional<int> shift;
  if (unit.empty()) shift = 0;
  for (const auto& [letter, bits] : {std::pair<std::string, int>{"K", 10}, {"M", 20}, {"G", 30}}) {
    if (unit == letter || unit == letter + "B" || unit == letter + "IB") shift = bits;
  }
  uint64_t count = 0;
  if (!shift || !absl::SimpleAtoi(value.substr(0, digits), &count) ||
      count > verify::kMostMemory >> *shift || count << *shift < verify::kLeastMemory) {
    return absl::InvalidArgumentError(
        absl::StrCat("expected a size from 1M to 1024G, not ", Quoted(value)));
  }
  memory.total = count << *shift;
  return absl::OkStatus();
}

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
           [this](const std::string& value) {
             CURVESUM_ASSIGN_OR_RETURN(const input::Words names, NamesIn(value));
             std::ranges::copy(names, std::back_inserter(request_.key));
             return absl::OkStatus();
           })
      ->take_all();
  AddValue(command_, "--limit", "N", "Show at most N rows (default: 20, or with --json all)",
           IntoCount(options.limit));
  command_.add_flag("--json", request_.json,
                    "Print one JSON object for each row, and then a summary");
  command_.add_flag("--as-is", options.as_is, "Apply no type that one side knows to the other");
  AddValue(command_, "--max-memory", "BYTES",
           "Beyond this, use more passes and temporary files (default: 256M)",
           [&options](const std::string& value) { return ReadMemory(value, options.memory); });
  AddValue(command_, "--rsh", "COMMAND", "Use this in place of ssh", Into(request_.ssh.shell));
  AddValue(command_, "--remote-program", "PATH", "Where curvesum is on the remote side",
           Into(request_.ssh.program));
  AddSuite(command_, options.suite);
  AddFlag(command_, "domain", shared_);
  AddThreads(command_, options.threads);
  AddInputFlags(command_, shared_, kFormatOfSides);
  for (const size_t side : {0, 1})
    AddInputFlags(command_, request_.flags[side], kFormatOfSides,
                  absl::StrCat(verify::kSideNames[side], "-"));
}

absl::StatusOr<DiffRequest> DiffArguments::Finish() {
  if (request_.sources.size() != 2) {
    return absl::InvalidArgumentError(
        absl::StrCat("diff takes two sources, not ", request_.sources.size()));
  }
  if (shared_.has("domain")) request_.options.domain = shared_["domain"].front();
  shared_.Set("domain", {});
  for (input::Flags& flags : request_.flags) flags = input::Flags::OfSide(shared_, flags);
  if (!request_.options.limit && !request_.json) request_.options.limit = kDefaultLimit;
  return request_;
}

void AddSketch(CLI::App& app, SketchRequest& request) {
  CLI::App& command =
      *app.add_subcommand("sketch", "Write a small file that `diff` can take in place of the data");
  command.footer(kSketchExamples);
  AddInputs(command, "SOURCE", request, kFormatByName);
  AddValue(command, "--output", "FILE", "Where to write it; - is standard output",
           Into(request.output))
      ->required();
  AddValue(command, "--capacity", "N",
           "How many rows may differ, from 1 to 1000000 (default: 1000)",
           IntoCount(request.capacity));
  AddSuite(command, request.suite);
  AddFlag(command, "domain", request.flags);
  AddThreads(command, request.threads);
}

}  // namespace curvesum::cli
