// One row for each input flag. The command's parser, help, manual page and completions, Python's
// keywords, manifests, sketches and the ssh link all read it.

#ifndef CURVESUM_INPUT_OPTIONS_FLAG_TABLE_H_
#define CURVESUM_INPUT_OPTIONS_FLAG_TABLE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/input/options/flag_values.h"
#include "curvesum/input/options/options.h"
#include "curvesum/table/columns.h"

namespace curvesum::input {

struct Flag {
  enum class Group : uint8_t {
    kAny,
    kTables,
    kDelimited,
    kSeveralTables,
    kDatabases,  // It says how each table of a database is read.
    kHashing,    // A front end offers it in its own way, since it is the same for all sources.
    kDerived,    // Only a Job sets it, and it is never stored.
  };
  enum Trait : uint8_t {
    kLayout = 1,  // It describes one format's text, so a source in another does not inherit it.
    kNamesColumns = 2,  // Among many tables, each item is for those that have its column.
    kAddsUp = 4,        // A side's own list adds to that of both, and does not replace it.
    kShapesValues = 8,  // A stored sketch that was made without it cannot follow it.
    kAlwaysStored = 16,
    kNeverStored = 32,  // It may hold a secret, or must not be done on a file's word.
  };

  std::string_view name;  // As manifests and Python have it. The command has - for _.
  Shape shape;
  absl::Status (*read)(std::span<const std::string> item, InputOptions& options);
  Group group;
  Format first_format;  // It applies to these two, and to those between them.
  Format last_format;
  unsigned traits = 0;
  std::string_view value_name = {};  // In the help.
  std::string_view help = {};

  bool AppliesTo(Format format) const { return format >= first_format && format <= last_format; }
  bool Is(Trait trait) const { return (traits & trait) != 0; }
  bool chooses_tables() const { return group == Group::kSeveralTables; }
  bool is_offered() const { return group < Group::kHashing; }
};

namespace flag_table {

using enum Shape;
using enum Format;
using enum Flag::Group;
using enum Flag::Trait;
using Options = InputOptions;
using Choice = table::ColumnChoice;

// Stored JSON has them in this order, so a new one goes last among those that are offered.
// clang-format off
inline constexpr Flag kFlags[] = {
    {"format", kText, Into<&Options::format>, kAny, kLines, kDatabase, kAlwaysStored, "",
     "What an element is"},
    {"raw", kSwitch, Into<&Options::raw>, kAny, kLines, kJsonLines, kLayout | kAlwaysStored, "",
     "Take the bytes as they are: do not unpack, and keep a byte order mark and the CRs of lines"},
    {"skip_blank", kSwitch, Into<&Options::skip_blank>, kAny, kLines, kJsonLines, kAlwaysStored, "",
     "Leave out empty lines and all-empty rows"},
    {"domain", kText, Into<&Options::domain>, kHashing, kLines, kDatabase, kAlwaysStored, "TEXT",
     "Up to 200 bytes that set these digests apart from other uses"},
    {"delimiter", kCharacter, Into<&Options::delimiter>, kDelimited, kCsv, kMysqlText, kLayout, "C",
     "What separates cells: one character, or \\t (default: in CSV as in the header, otherwise a "
     "tab)"},
    {"no_header", kSwitch, Into<&Options::no_header>, kDelimited, kCsv, kMysqlText, kLayout, "",
     "The first row is data; the columns are named 1, 2, ..."},
    {"skip_rows", kCount, Into<&Options::skip_rows>, kDelimited, kCsv, kMysqlText, kLayout, "N",
     "Ignore the first N lines, such as a title"},
    {"allow_empty", kSwitch, Into<&Options::allow_empty>, kTables, kCsv, kDatabase, 0, "",
     "Accept a table with no rows"},
    {"columns", kNames, Into<&Choice::columns>, kTables, kCsv, kDatabase, kNamesColumns, "A,B",
     "Use only these columns"},
    {"exclude_columns", kNames, Into<&Choice::exclude>, kTables, kCsv, kDatabase,
     kNamesColumns | kAddsUp | kShapesValues, "A,B", "Leave out these columns"},
    {"rename", kRenames, Into<&Choice::rename>, kTables, kCsv, kDatabase,
     kNamesColumns | kShapesValues, "OLD=NEW", "Give a column another name; may be repeated"},
    {"type", kTypes, Into<&Choice::types>, kTables, kCsv, kDatabase,
     kNamesColumns | kShapesValues, "COLUMN=TYPE",
     "Read a column as number, float32, float64, bool, date, timestamp, time, interval, uuid, "
     "json, hex, base64, char, epoch-s, epoch-ms, epoch-us or epoch-ns, so that its spelling does "
     "not matter; may be repeated"},
    {"null", kTexts, Into<&Options::null>, kTables, kCsv, kDatabase, kLayout, "TEXT",
     "The unquoted text that means NULL (default: in CSV an empty cell, in pgtext and mysqltext "
     "\\N); may be repeated"},
    {"empty_as_null", kSwitch, Into<&Options::empty_as_null>, kTables, kCsv, kDatabase,
     kShapesValues, "", "Take every empty value as NULL"},
    {"encoding", kText, Into<&Options::encoding>, kAny, kLines, kJsonLines, kLayout, "NAME",
     "Convert the text from this encoding, as iconv names it"},
    {"escape", kCharacter, Into<&Options::escape>, kDelimited, kCsv, kCsv, kLayout, "C",
     "What goes before a quote inside the quotes of CSV, such as Spark's backslash"},
    {"decimal_comma", kSwitch, Into<&Options::decimal_comma>, kDelimited, kCsv, kMysqlText, kLayout,
     "", "Numbers are written as 1,5"},
    {"round", kDigits, Into<&Choice::round>, kTables, kCsv, kDatabase,
     kNamesColumns | kShapesValues, "COLUMN=N", "Round a column to N digits after the point"},
    {"truncate", kDigits, Into<&Choice::truncate>, kTables, kCsv, kDatabase,
     kNamesColumns | kShapesValues, "COLUMN=N", "Cut a column to N digits after the point"},
    {"query", kText, Into<&Options::query>, kSeveralTables, kDatabase, kDatabase, kNeverStored,
     "SQL", "Read the result of this query"},
    {"tables", kNames, Into<&Options::tables>, kSeveralTables, kDatabase, kDatabase, 0, "A,B",
     "Read only these tables; * and ? make a pattern"},
    {"exclude_tables", kNames, Into<&Options::exclude_tables>, kSeveralTables, kDatabase, kDatabase,
     kAddsUp, "A,B", "Leave out these tables, or those like a pattern"},
    {"one_table", kSwitch, Into<&Options::one_table>, kSeveralTables, kLines, kDatabase, 0, "",
     "A folder is one table, whatever its files are called"},
    {"time_zone", kZones, Into<&Choice::time_zones>, kTables, kCsv, kDatabase,
     kNamesColumns | kShapesValues, "[COLUMN=]ZONE",
     "Where timestamps without an offset were written, such as Europe/Berlin; may be repeated"},
    {"where", kText, Into<&Options::where>, kDatabases, kDatabase, kDatabase,
     kNeverStored | kShapesValues, "SQL", "Read only the rows for which this is true"},
    {"expr", kExpressions, Into<&Options::expressions>, kDatabases, kDatabase, kDatabase,
     kNeverStored | kShapesValues | kNamesColumns, "COLUMN=SQL",
     "Read a column through this expression; may be repeated"},
    {"connections", kCount, IntoCount<&Options::connections, 64>, kDatabases, kDatabase, kDatabase,
     kNeverStored, "N", "Read PostgreSQL over up to N connections (default: 1)"},
    {"max_rate", kSize, IntoRate, kDatabases, kDatabase, kDatabase, kNeverStored, "BYTES",
     "Take at most so many bytes a second from a database, such as 20M"},
    {"lock_timeout", kCount, IntoCount<&Options::lock_seconds, 86400>, kDatabases, kDatabase,
     kDatabase, kNeverStored, "SECONDS", "Wait so long, in all, for other clients' locks (default: 30)"},

    {"narrow", kSwitch, Into<&Options::narrow>, kDerived, kLines, kDatabase},
    {"with_rules", kSwitch, Into<&Options::with_rules>, kDerived, kLines, kDatabase},
    {"with_layout", kSwitch, Into<&Options::with_layout>, kDerived, kLines, kDatabase},
    {"exact", kSwitch, Into<&Options::exact>, kDerived, kLines, kDatabase},
    {"live", kSwitch, Into<&Options::live>, kDerived, kLines, kDatabase},
    {"made_with", kNames, Into<&Options::made_with>, kDerived, kLines, kDatabase},
    {"one_line_end", kSwitch, Into<&Options::one_line_end>, kDerived, kLines, kDatabase},
    {"quote_strings", kSwitch, Into<&Options::quote_strings>, kDerived, kLines, kDatabase},
    {"unquoted_columns", kNames, Into<&Options::unquoted_columns>, kDerived, kLines, kDatabase},
    {"pair_with", kNames, Into<&Choice::pair_with>, kDerived, kCsv, kDatabase},
    {"may_be_absent", kNames, Into<&Choice::may_be_absent>, kDerived, kCsv, kDatabase},
};
// clang-format on

}  // namespace flag_table

using flag_table::kFlags;

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_OPTIONS_FLAG_TABLE_H_
