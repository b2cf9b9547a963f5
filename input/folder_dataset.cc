#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/engines/catalogue.h"
#include "curvesum/input/file_kinds.h"
#include "curvesum/input/folders/folder_source.h"
#include "curvesum/input/folders/folder_tables.h"
#include "curvesum/input/folders/listing.h"
#include "curvesum/input/formats/delimited/foreign_format.h"
#include "curvesum/input/formats/tree/tree.h"
#include "curvesum/input/spooled_source.h"
#include "curvesum/input/typed/typed_source.h"

namespace curvesum::input {
namespace {

class FolderDataset final : public Dataset {
 public:
  FolderDataset(std::string path, FindOptions options)
      : path_(std::move(path)), options_(std::move(options)) {}

  std::string name() const override { return path_; }
  DatasetInfo Describe() const override {
    DatasetInfo info = {DatasetInfo::Kind::kFolder};
    if (options_.inference != Inference::kFormat || options_.flags.format() == Format::kTree)
      return info;
    const absl::StatusOr<FolderListing> listing = ListFolder(path_);
    // The error comes again when the folder is opened, which takes the format of a table.
    if (!listing.ok()) return {info.kind, "parquet"};
    std::set<std::string> extensions;
    std::set<std::string> partition_columns;
    for (const PartFile& file : listing->files) {
      for (const auto& [column, value] : file.partitions) partition_columns.insert(column);
      if (file.bytes > 0 || !IsNamedAsAPart(file) || FormatOfExtension(ExtensionOf(file.path)))
        extensions.insert(ExtensionFor(file));
    }
    info.all_are_tables = !extensions.contains("");
    info.extension =
        info.all_are_tables && extensions.size() == 1 ? *extensions.begin() : ExtensionOf(path_);
    info.partition_columns.assign(partition_columns.begin(), partition_columns.end());
    info.separate_files = !HasOnlyParts(*listing);
    return info;
  }

  absl::StatusOr<TableList> Tables() override {
    CURVESUM_ASSIGN_OR_RETURN(const FolderTables found, TablesInFolder(path_));
    std::vector<CatalogueEntry> catalogue;
    for (const FolderTables::Table& table : found.tables) {
      catalogue.push_back({"", table.name, /*bare=*/true, /*listed=*/true});
      paths_[table.name] = (path_.ends_with('/') ? "" : "/") + table.path;
    }
    if (paths_.size() < catalogue.size())
      return absl::InvalidArgumentError("two of its files would be tables of one name; rename one");
    CURVESUM_ASSIGN_OR_RETURN(const ChosenTables chosen,
                              ChooseTables(catalogue, options_.flags.options()));
    TableList list;
    for (const CatalogueEntry& table : chosen.read)
      list.tables.push_back({.name = table.name, .suffix = paths_[table.name], .is_file = true});
    if (options_.flags.has("tables")) return list;
    for (const std::string& path : found.bookkeeping) list.not_compared.push_back({"file", path});
    return list;
  }

  absl::StatusOr<std::unique_ptr<Dataset>> Table(const std::string& name) override {
    const auto found = paths_.find(name);
    if (found == paths_.end()) return absl::NotFoundError("it has no such table");
    return AtPath(path_ + found->second, options_);
  }

  absl::StatusOr<std::unique_ptr<Source>> Open(const InputOptions& options, int threads) override {
    if (!options.is_table() || options.format == Format::kDatabase) {
      return absl::InvalidArgumentError(
          "it is a directory: pass --format tree for its files and their contents, or the format "
          "of the table whose parts it holds" +
          AdviceOnOtherFiles());
    }
    if (options.format != Format::kTree) return OpenFolderSource(path_, options, threads);
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<Source> tree,
                              OpenTypedSource(NewTreeTable(path_), options));
    // Its rows are far smaller than the files that they stand for.
    return options_.file.spool ? Spooled(std::move(tree)) : std::move(tree);
  }

 private:
  // For a folder that has tables and other files too.
  std::string AdviceOnOtherFiles() const {
    const std::vector<PartFile> files = ListFolder(path_).value_or(FolderListing()).files;
    const auto is_other = [&](const PartFile& file) { return ExtensionFor(file).empty(); };
    const auto other = std::ranges::find_if(files, is_other);
    if (other == files.end() || std::ranges::all_of(files, is_other)) return "";
    return absl::StrCat("; ", Quoted(other->path),
                        " is no table, and `diff --exclude-tables` can leave it out");
  }

  // It is empty unless the file is a table. Hive gives its parts no ending.
  std::string ExtensionFor(const PartFile& part) const {
    std::string extension = ExtensionOf(part.path);
    if (!FormatOfExtension(extension) && options_.looks_inside() && IsNamedAsAPart(part)) {
      const absl::StatusOr<std::unique_ptr<File>> file =
          File::Open(absl::StrCat(path_, "/", part.path));
      if (file.ok() && (*file)->Peek(kParquetMagic.size()).value_or("") == kParquetMagic)
        extension = "parquet";
    }
    return FormatOfExtension(extension) ? extension : "";
  }

  std::string path_;
  FindOptions options_;
  std::map<std::string, std::string> paths_;  // What follows path_ for each table.
};

}  // namespace

std::unique_ptr<Dataset> Dataset::NewFolderDataset(std::string path, FindOptions options) {
  return std::make_unique<FolderDataset>(std::move(path), std::move(options));
}

}  // namespace curvesum::input
