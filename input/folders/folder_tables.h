// Whether a folder is one table in parts, or holds a table in each file.

#ifndef CURVESUM_INPUT_FOLDERS_FOLDER_TABLES_H_
#define CURVESUM_INPUT_FOLDERS_FOLDER_TABLES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/folders/listing.h"

namespace curvesum::input {

// Whether the file is named as Spark, Hive, Trino, pyarrow or DuckDB name the parts of a table, and
// has only folders called `name=value` above it. Its name then says nothing about its rows.
bool IsNamedAsAPart(const PartFile& file);

bool HasOnlyParts(const FolderListing& listing);

// A folder that is read file by file. Paths are relative to it.
struct FolderTables {
  struct Table {
    std::string name;  // Its path, without the ending unless two would then have one name.
    std::string path;  // Of a file, or of a subfolder that has only parts.
  };

  std::vector<Table> tables = {};
  std::vector<std::string> bookkeeping = {};  // Less that within the subfolders that are tables.
};

absl::StatusOr<FolderTables> TablesInFolder(Storage& storage, const std::string& folder);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FOLDERS_FOLDER_TABLES_H_
