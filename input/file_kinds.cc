#include "curvesum/input/file_kinds.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "curvesum/base/status.h"
#include "curvesum/input/formats/delimited/foreign_format.h"
#include "curvesum/input/formats/json/array_of_lines.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/input/storage/unpack.h"

namespace curvesum::input {

namespace {

struct Unread {
  std::string_view extensions;  // With a space on either side of each.
  std::string_view advice;
  bool is_text = false;
};

constexpr Unread kUnread[] = {
    {" xml html htm svg gpx kml plist yaml yml toml ini geojson json5 jsonc ipynb ldif ics fasta "
     "fastq ",
     "a nested document, whose values could change places unnoticed; convert it to JSON Lines or "
     "CSV",
     true},
    {" sql ",
     "an SQL script, whose rows could change tables unnoticed; load it, and name the database",
     true},
    {" xlsx xlsm xlsb xls ods numbers ",
     "a workbook; save the sheet as CSV, or read it in Python as in docs/lakes.md#workbooks"},
    {" orc avro arrow arrows feather ipc bson msgpack h5 hdf5 npy npz pkl pickle rds dta sav "
     "sas7bdat xpt dbf mdb accdb ",
     "a format of tables that curvesum does not read; convert it to Parquet or CSV"},
    {" zip tar tgz 7z rar ", "an archive; take the data out of it"},
};

const Unread* UnreadFormatOf(std::string_view extension) {
  if (absl::StrContains(extension, ' ')) return nullptr;
  const std::string word = absl::StrCat(" ", extension, " ");
  const Unread* const found = std::ranges::find_if(
      kUnread, [&](const Unread& each) { return absl::StrContains(each.extensions, word); });
  return found != std::end(kUnread) ? found : nullptr;
}

absl::Status NotAsLines(std::string_view advice) {
  return absl::InvalidArgumentError(
      absl::StrCat(advice, ", or pass --format lines to take its lines in any order"));
}

absl::Status NotAsLines(std::string_view extension, const Unread& format) {
  return NotAsLines(absl::StrCat("a .", extension, " file is ", format.advice));
}

constexpr std::string_view kPackings[] = {".gz", ".gzip", ".zst", ".zstd"};

constexpr std::string_view kJsonDocument =
    "this is JSON, but not one object a line; convert it with `jq -c '.[]'` or `jq -c .`";

constexpr size_t kTextBytes = 4096;

// The start of the file's text, as far as it can be read. A fault shows again when all is.
std::string TopOfText(File& file, const InputOptions& options) {
  constexpr size_t kPackedBytes = size_t{160} << 10;
  const std::string_view top = file.Peek(kPackedBytes).value_or("");
  absl::StatusOr<std::unique_ptr<ByteStream>> text =
      Unpack(std::make_unique<MemoryStream>(top), options.encoding);
  if (!text.ok()) return "";
  return std::string(PeekStream(*std::move(text)).Peek(kTextBytes).value_or(""));
}

// Without its spaces. It is empty if the line does not end within `text`.
std::string FirstLineOf(std::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  const size_t end = text.find('\n');
  std::string line(text.substr(0, end == std::string_view::npos ? 0 : end));
  std::erase_if(line, absl::ascii_isspace);
  return line;
}

// Whether the line opens a JSON value that goes on in the next.
bool OpensADocument(std::string_view line) {
  const bool json = line == "{" || line == "[" || line == "[{" || line.starts_with("{\"") ||
                    line.starts_with("[{\"");
  return json && absl::StrContains("{[,", line.back());
}

// Whether it starts as the output of pg_dump, mysqldump or SQLite's .dump does.
bool IsADump(std::string_view text) {
  constexpr std::string_view kStarts[] = {"-- PostgreSQL database ", "-- MySQL dump ",
                                          "-- MariaDB dump ", "/*M!999999",
                                          "PRAGMA foreign_keys=OFF;"};
  text = absl::StripPrefix(absl::StripPrefix(text, "--\n"), "--\r\n");
  return std::ranges::any_of(kStarts,
                             [&](std::string_view start) { return text.starts_with(start); });
}

}  // namespace

std::string_view WithoutExtension(std::string_view path) {
  for (const std::string_view packing : kPackings) {
    if (absl::EndsWithIgnoreCase(path, packing)) path.remove_suffix(packing.size());
  }
  const size_t dot = path.find_last_of("./");
  return dot != std::string_view::npos && path[dot] == '.' ? path.substr(0, dot) : path;
}

std::string ExtensionOf(std::string_view path) {
  std::string_view endings = path.substr(WithoutExtension(path).size());
  absl::ConsumePrefix(&endings, ".");
  const std::string first = absl::AsciiStrToLower(endings.substr(0, endings.find('.')));
  return std::ranges::count(kPackings, "." + first) != 0 ? "" : first;
}

std::optional<Format> FormatOfExtension(std::string_view extension) {
  if (extension == "csv" || extension == "tsv") return Format::kCsv;
  if (extension == "jsonl" || extension == "ndjson" || extension == "json")
    return Format::kJsonLines;
  if (extension == "parquet") return Format::kParquet;
  return std::nullopt;
}

absl::StatusOr<std::string> RecogniseFile(std::string_view path, File& file,
                                          const InputOptions& options) {
  const std::string extension = ExtensionOf(path);
  if (FormatOfExtension(extension) && extension != "json") return extension;
  const std::string top = TopOfText(file, options);
  if (top.starts_with(kParquetMagic)) return "parquet";
  if (const Unread* unread = UnreadFormatOf(extension)) return NotAsLines(extension, *unread);
  if (const absl::Status foreign = RefuseForeignFormat(top); !foreign.ok())
    return NotAsLines(foreign.message());
  const std::string_view text = absl::StripLeadingAsciiWhitespace(top);
  if (extension == "json" && StartsAnArrayOfLines(top, top.size() >= kTextBytes)) return extension;
  if (OpensADocument(FirstLineOf(text)) || (extension == "json" && text.starts_with('[')))
    return NotAsLines(kJsonDocument);
  if (text.starts_with("<?xml")) return NotAsLines(absl::StrCat("XML is ", kUnread[0].advice));
  if (IsADump(text)) return NotAsLines(absl::StrCat("this is ", kUnread[1].advice));
  return extension;
}

absl::Status RefuseIfUnsafeAsLines(std::string_view path, File& file) {
  const std::string extension = ExtensionOf(path);
  if (FormatOfExtension(extension)) CURVESUM_RETURN_IF_ERROR(RefuseIfNamedLikeATable(path));
  if (const Unread* unread = UnreadFormatOf(extension); unread != nullptr && unread->is_text)
    return NotAsLines(extension, *unread);
  if (extension == "json" && OpensADocument(FirstLineOf(TopOfText(file, {}))))
    return NotAsLines(kJsonDocument);
  const std::string_view head = path != kStandardInput && file.is_seekable()
                                    ? file.Peek(kForeignMagicBytes).value_or("")
                                    : "";
  return IsDatabaseFile(head) ? NotAsLines(RefuseForeignFormat(head).message()) : absl::OkStatus();
}

absl::Status RefuseIfNamedLikeATable(std::string_view path) {
  const std::string extension = ExtensionOf(path);
  if (extension == "parquet") {
    return absl::InvalidArgumentError(
        "this looks like Parquet: pass --format parquet. With --format "
        "lines, its bytes are cut at each LF and the pieces could change places unnoticed");
  }
  if (extension != "csv" && extension != "tsv") return absl::OkStatus();
  return absl::InvalidArgumentError(
      "this looks like a table: pass --format csv (or pgtext). With --format lines, parts of "
      "multi-line cells could change rows unnoticed");
}

}  // namespace curvesum::input
