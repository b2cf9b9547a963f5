#include "curvesum/cli/arguments/command_table.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/cli/arguments/flag_parsing.h"
#include "curvesum/cli/arguments/input_flags.h"
#include "curvesum/cli/arguments/usage.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::cli {
namespace {

constexpr const char* kFormatOfSides =
    " (default: by its first bytes, or a name that ends in .csv, .tsv, .json, .jsonl, .ndjson or "
    ".parquet, packed or not; otherwise as on the other side, or lines)";

constexpr const char* kDiffExamples =
    R"(Any input flag can be given to one side, as --left-FLAG or --right-FLAG.

Examples:
  curvesum diff mysql://user@old/shop postgresql://user@new/shop
  curvesum diff --config migration.toml --quiet --tables 'order*'
  curvesum diff 'sqlite:shop.db#orders' s3://lake/orders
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

constexpr const char* kDigestExamples = R"(Examples:
  curvesum digest old.log new.log
  curvesum digest --total --domain orders part-*
  find . -print0 | curvesum digest --format nul
  curvesum digest --format csv --type price=number old.csv new.csv.gz
  curvesum digest --format csv --json --per-column t.csv > t.json
  curvesum digest --json postgresql://user@host/shop > shop.json
  curvesum digest --format tree /mnt/backup)";

constexpr const char* kCheckExamples = R"(Examples:
  curvesum digest *.log > SUMS; curvesum check SUMS
  curvesum digest --format csv --json --per-column old.csv > t.json
  curvesum check --against new.csv t.json
  curvesum check --against postgresql://user@replica/shop shop.json
  psql -c 'COPY t TO STDOUT (HEADER)' | curvesum check --against - --format pgtext t.json)";

constexpr const char* kCompletionExamples = R"(Examples:
  source <(curvesum completion bash)    in ~/.bashrc
  source <(curvesum completion zsh)     in ~/.zshrc, after compinit
  curvesum completion fish | source     in config.fish)";

constexpr const char* kPointExamples = R"(Examples:
  echo hello | curvesum point --dst MYAPP-V1-gls254-blake3
  curvesum point --suite K-283 --dst MYAPP-V1-sect283k1-blake3 --format hex keys.hex

A point is no pseudonym, since anybody can compute it from a guess: see `pseudonymise` for that.
On a table it hashes each row's record, which includes the names of the columns.)";

constexpr const char* kMergeExamples = R"(Examples:
  curvesum digest part-* | curvesum merge
  curvesum merge "$stored" "$inserted" --subtract "$deleted")";

constexpr const char* kKeygenExamples = R"(Examples:
  curvesum keygen --verifiable --output 2026.key > 2026.pub
  curvesum-server --oprf-key 2026=2026.key)";

constexpr const char* kKeyExamples = R"(Examples:
  curvesum key public 2026.key
  curvesum key token --output 2026-2027.token 2026.key 2027.key

A token and either key give the other key, so delete the token after use.)";

constexpr const char* kPseudonymiseExamples = R"(Examples:
  curvesum pseudonymise --key-file 2026.key --column email --column phone --output out.csv in.csv
  curvesum pseudonymise --server keys.example.com:50051 --public-key $(cat 2026.pub) \
      --column email --output out.parquet in.parquet
  curvesum pseudonymise --token 2026-2027.token --column email --output 2027.csv out.csv

Equal values get equal pseudonyms, so frequencies and links still show: the output is not anonymous.)";

constexpr const char* kIntersectExamples = R"(Examples:
  curvesum intersect ask --column email --state my.state ours.csv > request
  curvesum intersect answer --column mail --request request theirs.parquet > reply
  curvesum intersect finish --state my.state --reply reply

The asker learns the common values, and each side learns how many values the other has.
Both sides must follow the protocol: an asker who lists every guess learns which are right.)";

void Declare(CLI::App& command, DiffRequest& request) {
  AddOperands(command, "SOURCE",
              "The left and the right: each a file, -, a folder, s3://BUCKET/KEY, a database's "
              "URL, a sketch or "
              "ssh://[user@]host[:port]/SOURCE",
              request.sources);
  AddValue(command, "--config", "FILE",
           "Take flags and sources from this TOML file; the command line wins",
           Into(request.config));
  for (const verify::DiffFlag& flag : verify::AllDiffFlags()) {
    AddOption(command, input::CommandName(flag.name), flag.shape, flag.value_name, flag.help,
              [&](const input::Words& words) { return request.flags.Add(flag, words); });
  }
  AddInputFlags(command, request.flags.shared, kFormatOfSides);
  for (const size_t side : {0, 1})
    AddInputFlags(command, request.flags.own[side], kFormatOfSides,
                  absl::StrCat(verify::kSideNames[side], "-"));
}

void Declare(CLI::App& command, SketchRequest& request) {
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

void Declare(CLI::App& command, DigestRequest& request) {
  AddInputs(command, "SOURCE", request);
  AddSuite(command, request.suite);
  AddFlag(command, "domain", request.flags);
  AddThreads(command, request.threads);
  command.add_flag("--total", request.total, "Print one digest for all the files");
  command.add_flag("--json", request.json,
                   "Print JSON, with the counts and the flags, which `check` replays");
  command.add_flag("--per-column", request.per_column, "Add a digest of each column")
      ->group(kTableFlags);
}

void Declare(CLI::App& command, CheckRequest& request) {
  AddInputs(command, "MANIFEST", request);
  AddFlag(command, "domain", request.flags);
  AddThreads(command, request.threads);
  AddValue(
      command, "--against", "SOURCE",
      "Read this source, or - for standard input, in place of the one that the manifest names. "
      "The input flags then describe it, and override the manifest's",
      Into(request.against));
  AddOption(command, "--rename-table", input::Shape::kRenames, "OLD=NEW",
            "Check the manifest's table OLD against NEW; may be repeated",
            [&request](const input::Words& words) {
              request.table_renames.emplace_back(words[0], words[1]);
              return absl::OkStatus();
            });
  command.add_flag("--json", request.json, "Print one JSON object for each digest");
  command.add_flag("--quiet", request.quiet, "Print no OK lines");
  command.add_flag("--status", request.status, "Print nothing but errors; the exit status tells");
  command.add_flag("--ignore-missing", request.ignore_missing, "Pass over files that do not exist");
  command.add_flag("--strict",
                   "For scripts made for sha256sum: a malformed line is always an error");
  command.add_flag("-w,--warn", "Likewise: a malformed line is always reported");
}

void Declare(CLI::App& command, PointRequest& request) {
  AddInputs(command, "SOURCE", request);
  AddSuite(command, request.suite);
  AddValue(command, "--dst", "TEXT", "1 to 255 bytes that name your application and the suite",
           Into(request.dst))
      ->required();
  command.add_flag("--nonuniform", request.nonuniform,
                   "Use encode_to_curve, which is faster but no random oracle");
}

void Declare(CLI::App& command, MergeRequest& request) {
  AddList(command, "DIGEST", "With none, the lines of `curvesum digest` on standard input",
          request.add)
      ->type_name("");
  AddList(command, "--subtract", "Take away this digest's elements; may be repeated",
          request.subtract)
      ->allow_extra_args(false)
      ->type_name("DIGEST");
}

void Declare(CLI::App& command, InfoRequest& request) {
  command.add_flag("--json", request.json, "Print JSON");
}

void Declare(CLI::App& command, TextRequest& request) {
  AddValue(
      command, "SHELL", absl::StrJoin(kShells, "|"), "bash, zsh or fish",
      [&request](const std::string& value) {
        request.text = value;
        if (std::ranges::count(kShells, value) != 0) return absl::OkStatus();
        return absl::InvalidArgumentError(absl::StrCat("'", value, "' is not bash, zsh or fish"));
      })
      ->required();
}

void AddColumns(CLI::App& command, ColumnsRequest& request, const char* help) {
  AddInputs(command, "SOURCE", request, kFormatByName);
  AddList(command, "--column", help, request.columns)->allow_extra_args(false)->type_name("NAME");
  AddThreads(command, request.threads);
}

void AddOwnValues(CLI::App& command, OwnValuesRequest& request, const char* count_only_help) {
  AddColumns(command, request,
             "The column of a table that has the values; several, in order, make one value");
  command.add_flag("--count-only", request.count_only, count_only_help);
}

void Declare(CLI::App& command, PseudonymiseRequest& request) {
  AddColumns(command, request, "A column of a table that gets pseudonyms; may be repeated");
  // It copies one file, with all its rows and columns.
  command.get_option("SOURCE")->description("One file. With none, or -, standard input");
  command.get_option("--skip-blank")
      ->description("Copy empty lines and all-empty rows as they are");
  command.get_option("--format")
      ->type_name(
          absl::StrReplaceAll(command.get_option("--format")->get_type_name(), {{"|tree", ""}}));
  for (const char* name : {"--columns", "--exclude-columns", "--rename", "--allow-empty"})
    command.get_option(name)->group(kHiddenFlags);
  for (const input::Flag& flag : input::kFlags) {
    if (flag.chooses_tables() || flag.group == input::Flag::Group::kDatabases)
      command.get_option(CommandName(flag, ""))->group(kHiddenFlags);
  }
  AddValue(command, "--output", "FILE", "Where to write the copy; - is standard output",
           Into(request.output))
      ->required();
  AddValue(command, "--key-file", "FILE", "Use this key, from `keygen`", Into(request.key_file));
  AddValue(command, "--token", "FILE", "Move pseudonyms to a new key with this, from `key token`",
           Into(request.token));
  CLI::Option* const server =
      AddValue(command, "--server", "HOST:PORT",
               "Use a key of this server, which sees no value; or unix:PATH", Into(request.server));
  const auto read_hex = [&request](const std::string& value) {
    if (absl::HexStringToBytes(absl::StripAsciiWhitespace(value), &request.public_key.emplace()))
      return absl::OkStatus();
    return absl::InvalidArgumentError("it takes the hex digits that `curvesum key public` prints");
  };
  CLI::Option* const plaintext =
      command.add_flag("--plaintext", request.plaintext, "Do without TLS");
  CLI::Option* const authorities =
      AddValue(command, "--tls-ca", "FILE", "Trust these authorities, in place of the system's",
               Into(request.tls_ca));
  CLI::Option* const certificate =
      AddValue(command, "--tls-cert", "FILE", "Your certificate, in PEM", Into(request.tls_cert));
  CLI::Option* const key =
      AddValue(command, "--tls-key", "FILE", "Its private key", Into(request.tls_key));
  certificate->needs(key);
  key->needs(certificate);
  plaintext->excludes(authorities, certificate);
  for (CLI::Option* option :
       {plaintext, authorities, certificate, key,
        AddValue(command, "--key-id", "ID", "Which key, if it has several", Into(request.key_id)),
        AddValue(command, "--public-key", "HEX",
                 "Check each answer against this, from the key's owner; a verifiable key needs it",
                 read_hex),
        AddValue(command, "--retry-for", "SECONDS",
                 "Give up after so long of a server that is busy or away (default: 30)",
                 IntoCount(request.retry_for))})
    option->needs(server)->group("Server");
}

void Declare(CLI::App& command, PublicKeyRequest& request) {
  AddValue(command, "FILE", "", "A file from `keygen`", Into(request.path))->required();
}

void Declare(CLI::App& command, TokenRequest& request) {
  AddValue(command, "OLD_KEY", "FILE", "The key that made the pseudonyms", Into(request.old_key))
      ->required();
  AddValue(command, "NEW_KEY", "FILE", "The key that they are to move to", Into(request.new_key))
      ->required();
  AddValue(command, "--output", "FILE", "A new file for the token, which only you can read",
           Into(request.output))
      ->required();
}

void Declare(CLI::App& command, KeygenRequest& request) {
  AddSuite(command, request.suite);
  command.add_flag("--verifiable", request.verifiable, "Make a key that answers with proofs");
  AddValue(command, "--output", "FILE", "A new file for the key, which only you can read",
           Into(request.output))
      ->required();
}

void Declare(CLI::App& command, AskRequest& request) {
  AddOwnValues(command, request, "Ask only how many values are common");
  AddSuite(command, request.suite);
  AddValue(command, "--state", "FILE",
           "A new file for the last step, which has your secret and your values",
           Into(request.state))
      ->required();
}

void Declare(CLI::App& command, AnswerRequest& request) {
  AddOwnValues(command, request, "Refuse a request for more than the number of common values");
  AddValue(command, "--request", "FILE", "The request; - is standard input", Into(request.request))
      ->required();
}

void Declare(CLI::App& command, FinishRequest& request) {
  AddValue(command, "--state", "FILE", "The file that the first step wrote", Into(request.state))
      ->required();
  AddValue(command, "--reply", "FILE", "The reply; - is standard input", Into(request.reply))
      ->required();
  command.add_flag("--json", request.json,
                   "Print each value as a JSON string, which may hold line ends");
  AddThreads(command, request.threads);
}

void Declare(CLI::App& /*command*/, RemoteRequest& /*request*/) {}

template <typename Kind>
void Flags(CLI::App& command, Request& request) {
  Declare(command, request.emplace<Kind>());
}

constexpr Command kCommands[] = {
    {"diff", "List the rows or lines that two sources do not share", kDiffExamples,
     Flags<DiffRequest>},
    {"sketch", "Write a small file that `diff` can take in place of the data", kSketchExamples,
     Flags<SketchRequest>},
    {"digest", "Print the digest of each file's lines or rows", kDigestExamples,
     Flags<DigestRequest>},
    {"check", "Compare files with the output of `digest`", kCheckExamples, Flags<CheckRequest>},
    {"point", "Hash each element to a curve point", kPointExamples, Flags<PointRequest>},
    {"keygen", "Make a key for keyed hashing, and print its public key", kKeygenExamples,
     Flags<KeygenRequest>},
    {"key", "Show a key's public key, or make a token from one key to another", kKeyExamples},
    {"public", "Print the public key of a key file", kKeyExamples, Flags<PublicKeyRequest>, "key"},
    {"token", "Write a token that moves pseudonyms to a new key", kKeyExamples, Flags<TokenRequest>,
     "key"},
    {"pseudonymise", "Copy a file, with pseudonyms for the values of some columns",
     kPseudonymiseExamples, Flags<PseudonymiseRequest>, "", "pseudonymize"},
    {"intersect", "Find the values that two parties share, and show neither the others",
     kIntersectExamples},
    {"ask", "First step: print a request about your values", kIntersectExamples, Flags<AskRequest>,
     "intersect"},
    {"answer", "Second step: print the other party's reply to a request", kIntersectExamples,
     Flags<AnswerRequest>, "intersect"},
    {"finish", "Last step: print the common values, or their number", kIntersectExamples,
     Flags<FinishRequest>, "intersect"},
    {"merge", "Add and subtract digests", kMergeExamples, Flags<MergeRequest>},
    {"info", "Show the version, back ends and suites",
     "CURVESUM_BACKEND=name in the environment forces a back end.", Flags<InfoRequest>},
    {"completion", "Print a completion script for a shell", kCompletionExamples,
     Flags<TextRequest>},
    {"manual", "Print the manual page, in roff", "Example:\n  curvesum manual | man -l -"},
    {"remote", "Serve a diff on standard input and output; ssh:// sources run this", "",
     Flags<RemoteRequest>},
};

}  // namespace

std::span<const Command> Commands() { return kCommands; }

}  // namespace curvesum::cli
