#include "curvesum/input/dataset.h"

#include <unistd.h>

#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "curvesum/base/status.h"
#include "curvesum/input/database_dataset.h"
#include "curvesum/input/databases/address.h"
#include "curvesum/input/file_names.h"
#include "curvesum/input/file_source.h"
#include "curvesum/input/folders/folder_source.h"
#include "curvesum/input/folders/listing.h"
#include "curvesum/input/folders/tree.h"
#include "curvesum/input/spooled_source.h"
#include "curvesum/input/typed/typed_source.h"

namespace curvesum::input {
namespace {

absl::Status NoDatabase() { return absl::InvalidArgumentError("this is not a whole database"); }

class FileDataset final : public Dataset {
 public:
  FileDataset(std::string path, std::unique_ptr<File> file)
      : path_(std::move(path)), file_(std::move(file)) {}

  std::string name() const override { return path_; }
  Survey::Kind kind() const override { return Survey::Kind::kFile; }
  File* file() override { return file_.get(); }

  absl::StatusOr<std::unique_ptr<Source>> Open(const InputOptions& options, int threads) override {
    return OpenFileSource(std::move(file_), options, threads);
  }

 private:
  std::string path_;
  std::unique_ptr<File> file_;
};

class FolderDataset final : public Dataset {
 public:
  FolderDataset(std::string path, bool spool) : path_(std::move(path)), spool_(spool) {}

  std::string name() const override { return path_; }
  Survey::Kind kind() const override { return Survey::Kind::kFolder; }

  Survey TakeSurvey() const override {
    Survey survey = {kind()};
    std::set<std::string> partition_columns;
    const absl::Status status = ForEachPartFile(path_, [&](const PartFile& file) {
      const std::string extension = ExtensionOf(file.path);
      if (survey.extension.empty()) survey.extension = extension;
      for (const auto& [column, value] : file.partitions) partition_columns.insert(column);
      return FormatOfExtension(extension) && extension == survey.extension ? absl::OkStatus()
                                                                           : absl::CancelledError();
    });
    if (absl::IsCancelled(status)) return {kind()};
    // Any other error comes again when the folder is opened, which takes the format of a table.
    if (!status.ok() && survey.extension.empty()) survey.extension = "parquet";
    survey.partition_columns.assign(partition_columns.begin(), partition_columns.end());
    return survey;
  }

  absl::StatusOr<std::unique_ptr<Source>> Open(const InputOptions& options, int threads) override {
    if (!options.is_table() || options.format == Format::kDatabase) {
      return absl::InvalidArgumentError(
          "it is a directory: pass --format tree for its files and their contents, or the format "
          "of the table whose parts it holds");
    }
    if (options.format != Format::kTree) return OpenFolderSource(path_, options, threads);
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<Source> tree,
                              OpenTypedSource(NewTreeTable(path_), options));
    // Its rows are far smaller than the files that they stand for.
    return spool_ ? Spooled(std::move(tree)) : std::move(tree);
  }

 private:
  std::string path_;
  bool spool_;
};

}  // namespace

bool Dataset::NamesADatabase(const std::string& name) {
  return DatabaseAddress::IsOne(name) && access(name.c_str(), F_OK) != 0;
}

absl::StatusOr<std::unique_ptr<Dataset>> Dataset::Find(const std::string& name,
                                                       FileOptions options) {
  if (name.starts_with("ssh://") && IsMissing(name))
    return absl::InvalidArgumentError("only `diff` reads over ssh; run this command on that host");
  if (NamesADatabase(name)) return ConnectToDatabase(name);
  if (absl::StrContains(name, "://") && IsMissing(name)) {
    return absl::NotFoundError(
        "there is no such file, and a database's URL starts with postgresql://, mysql://, "
        "mariadb://, sqlite: or adbc:");
  }
  return AtPath(name, std::move(options));
}

absl::StatusOr<std::unique_ptr<Dataset>> Dataset::AtPath(const std::string& path,
                                                         FileOptions options) {
  const bool spool = options.spool;
  CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<File> file, File::Open(path, std::move(options)));
  if (file->is_folder() && path != kStandardInput)
    return std::make_unique<FolderDataset>(path, spool);
  return std::make_unique<FileDataset>(path, std::move(file));
}

absl::StatusOr<std::vector<TableOutline>> Dataset::Tables(const DatabaseOptions& /*options*/) {
  return NoDatabase();
}

absl::StatusOr<std::unique_ptr<Dataset>> Dataset::Table(const std::string& /*name*/) {
  return NoDatabase();
}

}  // namespace curvesum::input
