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
#include "curvesum/input/storage/part_queue.h"
#include "curvesum/input/typed/typed_source.h"

namespace curvesum::input {
namespace {

// A part that is being replaced is likely to look malformed, and then the replacing is the cause.
template <typename Value>
absl::StatusOr<Value> Checked(absl::StatusOr<Value> result, Storage& storage,
                              const std::string& folder) {
  if (!absl::IsCancelled(result.status())) CURVESUM_RETURN_IF_ERROR(storage.CheckParts(folder));
  return result;
}

// Checks the parts after each reading, and keeps their storage.
class CheckedSource final : public Source {
 public:
  CheckedSource(std::shared_ptr<Storage> storage, std::string folder,
                std::unique_ptr<Source> source)
      : storage_(std::move(storage)), folder_(std::move(folder)), source_(std::move(source)) {}

  const Schema& schema() const override { return source_->schema(); }
  absl::StatusOr<ReadResult> Read(const ReadOptions& options, const NewSink& new_sink) override {
    return Checked(source_->Read(options, new_sink), *storage_, folder_);
  }

 private:
  std::shared_ptr<Storage> storage_;
  std::string folder_;
  std::unique_ptr<Source> source_;
};

class FolderDataset final : public Dataset {
 public:
  FolderDataset(std::shared_ptr<Storage> storage, std::string path, FindOptions options)
      : storage_(std::move(storage)), path_(std::move(path)), options_(std::move(options)) {}

  std::string name() const override { return path_; }
  DatasetInfo Describe() const override {
    DatasetInfo info = {DatasetInfo::Kind::kFolder};
    if (options_.inference != Inference::kFormat || options_.flags.format() == Format::kTree)
      return info;
    const absl::StatusOr<FolderListing> listing = ListFolder(*storage_, path_);
    // The error comes again when the folder is opened, which takes the format of a table.
    if (!listing.ok()) return {info.kind, "parquet"};
    std::set<std::string> extensions;
    std::set<std::string> partition_columns;
    const std::vector<std::string> of_files = ExtensionsFor(listing->files);
    for (size_t i = 0; i < of_files.size(); ++i) {
      const PartFile& file = listing->files[i];
      for (const auto& [column, value] : file.partitions) partition_columns.insert(column);
      if (file.bytes > 0 || !IsNamedAsAPart(file) || FormatOfExtension(ExtensionOf(file.path)))
        extensions.insert(of_files[i]);
    }
    info.all_are_tables = !extensions.contains("");
    info.extension =
        info.all_are_tables && extensions.size() == 1 ? *extensions.begin() : ExtensionOf(path_);
    info.partition_columns.assign(partition_columns.begin(), partition_columns.end());
    info.separate_files = !HasOnlyParts(*listing);
    return info;
  }

  absl::StatusOr<TableList> Tables() override {
    CURVESUM_ASSIGN_OR_RETURN(const FolderTables found, TablesInFolder(*storage_, path_));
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
    return In(storage_, path_ + found->second, options_);
  }

  absl::StatusOr<std::unique_ptr<Source>> Open(const InputOptions& options, int threads) override {
    if (!options.is_table() || options.format == Format::kDatabase) {
      return absl::InvalidArgumentError(
          "it is a directory: pass --format tree for its files and their contents, or the format "
          "of the table whose parts it holds" +
          AdviceOnOtherFiles());
    }
    const bool is_tree = options.format == Format::kTree;
    absl::StatusOr<std::unique_ptr<Source>> parts =
        is_tree ? OpenTypedSource(NewTreeTable(*storage_, path_), options)
                : OpenFolderSource(*storage_, path_, options, threads);
    if (!parts.ok()) return Checked(std::move(parts), *storage_, path_);
    auto source = std::make_unique<CheckedSource>(storage_, path_, *std::move(parts));
    // A tree's rows are far smaller than the files that they stand for.
    return is_tree && options_.file.spool ? Spooled(std::move(source)) : std::move(source);
  }

 private:
  // For a folder that has tables and other files too.
  std::string AdviceOnOtherFiles() const {
    const std::vector<PartFile> files =
        ListFolder(*storage_, path_).value_or(FolderListing()).files;
    const std::vector<std::string> extensions = ExtensionsFor(files);
    const auto other = std::ranges::find(extensions, "");
    if (other == extensions.end() || std::ranges::all_of(extensions, &std::string::empty))
      return "";
    return absl::StrCat("; ", Quoted(files[other - extensions.begin()].path),
                        " is no table, and `diff --exclude-tables` can leave it out");
  }

  // Each is empty unless the file is a table. Hive gives its parts no ending.
  std::vector<std::string> ExtensionsFor(const std::vector<PartFile>& parts) const {
    const auto path_to_look_into = [&](size_t i) {
      const bool unknown =
          !FormatOfExtension(ExtensionOf(parts[i].path)) && IsNamedAsAPart(parts[i]);
      return unknown && options_.looks_inside() ? absl::StrCat(path_, "/", parts[i].path) : "";
    };
    PartQueue queue(*storage_, parts.size(), path_to_look_into, File::Ends::kBoth);
    std::vector<std::string> extensions;
    for (size_t i = 0; i < parts.size(); ++i) {
      std::string extension = ExtensionOf(parts[i].path);
      if (!path_to_look_into(i).empty()) {
        const absl::StatusOr<std::unique_ptr<File>> file = queue.Open(i);
        if (file.ok() && (*file)->Peek(kParquetMagic.size()).value_or("") == kParquetMagic)
          extension = "parquet";
      }
      extensions.push_back(FormatOfExtension(extension) ? extension : "");
    }
    return extensions;
  }

  std::shared_ptr<Storage> storage_;
  std::string path_;
  FindOptions options_;
  std::map<std::string, std::string> paths_;  // What follows path_ for each table.
};

}  // namespace

std::unique_ptr<Dataset> Dataset::NewFolderDataset(std::shared_ptr<Storage> storage,
                                                   std::string path, FindOptions options) {
  return std::make_unique<FolderDataset>(std::move(storage), std::move(path), std::move(options));
}

}  // namespace curvesum::input
