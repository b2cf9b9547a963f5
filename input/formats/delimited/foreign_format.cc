#include "curvesum/input/formats/delimited/foreign_format.h"

#include <cstddef>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace curvesum::input {
namespace {

using namespace std::string_view_literals;

struct Signature {
  size_t offset;
  std::string_view bytes;
  std::string_view advice;
};

constexpr Signature kSignatures[] = {
    {0, "\3757zXZ", "xz; pipe it through `xz -dc`"},
    {4, "1AY&SY", "bzip2; pipe it through `bzip2 -dc`"},
    {0, "\4\x22\x4d\x18", "LZ4; pipe it through `lz4 -dc`"},
    {0, "7z\xbc\xaf\x27\x1c", "a 7z archive; take the data out of it"},
    {0, "PK\3\4",
     "a zip file or a workbook; take the CSV out of it, or see docs/lakes.md#workbooks"},
    {0, "\xd0\xcf\x11\xe0", "a workbook or another Office file; save the sheet as CSV"},
    {0, kParquetMagic, "Parquet; pass --format parquet"},
    {0, kSqliteMagic,
     "an SQLite database; name it as sqlite:PATH, or one table as sqlite:PATH#TABLE"},

    {0, "Obj\1", "Avro; convert it to Parquet"},
    {0, "ARROW1\0"sv,
     "an Arrow file; convert it to Parquet, or give its table to the Python package"},
    {0, "PGDMP\1", "an archive of pg_dump; restore it, and name the database"},
};

// A checksum comes first, and a small version number after the name.
bool IsDuckdb(std::string_view head) {
  return head.size() >= 16 && head.substr(8, 4) == "DUCK" && head[15] == '\0';
}

}  // namespace

bool IsDatabaseFile(std::string_view head) {
  return head.starts_with(kSqliteMagic) || IsDuckdb(head);
}

absl::Status RefuseForeignFormat(std::string_view head) {
  const auto refuse = [](std::string_view advice) {
    return absl::InvalidArgumentError(absl::StrCat("this is ", advice));
  };
  for (const auto& [offset, bytes, advice] : kSignatures) {
    if (head.size() > offset && head.substr(offset).starts_with(bytes)) return refuse(advice);
  }
  if (IsDuckdb(head))
    return refuse("a DuckDB database; name it as adbc:/PATH/libduckdb.so?path=FILE");
  const auto zero = [&](size_t i) { return head[i] == '\0'; };
  if (head.size() >= 4 && zero(0) == zero(2) && zero(1) == zero(3) && zero(0) != zero(1)) {
    return refuse(absl::StrCat("UTF-16 with no byte order mark; pass --encoding ",
                               zero(0) ? "UTF-16BE" : "UTF-16LE"));
  }
  return absl::OkStatus();
}

}  // namespace curvesum::input
