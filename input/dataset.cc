#include "curvesum/input/dataset.h"

#include <unistd.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/file_kinds.h"
#include "curvesum/input/file_source.h"
#include "curvesum/input/formats/delimited/foreign_format.h"
#include "curvesum/input/storage/names.h"

namespace curvesum::input {
namespace {

absl::Status NoDatabase() { return absl::InvalidArgumentError("this is not a whole database"); }

class FileDataset final : public Dataset {
 public:
  FileDataset(std::string path, std::unique_ptr<File> file, FindOptions options)
      : path_(std::move(path)), file_(std::move(file)), options_(std::move(options)) {}

  std::string name() const override { return path_; }
  File* file() override { return file_.get(); }

  DatasetInfo Describe() const override {
    absl::Status refusal;
    DatasetInfo info;
    if (options_.inference == Inference::kFormat) info.extension = ExtensionOf(path_);
    if (options_.looks_inside()) {
      const absl::StatusOr<std::string> found =
          RecogniseFile(path_, *file_, options_.flags.options());
      info.extension = found.value_or(info.extension);
      refusal = found.status();
    } else if (options_.inference == Inference::kWhetherLinesAreSafe &&
               !options_.flags.has("format")) {
      refusal = RefuseIfUnsafeAsLines(path_, *file_);
    }
    info.refusal = refusal.message();
    return info;
  }

  absl::StatusOr<std::unique_ptr<Source>> Open(const InputOptions& options, int threads) override {
    return OpenFileSource(std::move(file_), options, threads);
  }

 private:
  std::string path_;
  std::unique_ptr<File> file_;
  FindOptions options_;
};

}  // namespace

bool Dataset::NamesADatabase(const std::string& name) {
  return DatabaseAddress::IsOne(name) && access(name.c_str(), F_OK) != 0;
}

std::optional<std::string> Dataset::UrlOfFile(const std::string& name) {
  const std::string path = IsMissing(name) ? name.substr(0, name.rfind('#')) : name;
  std::error_code error;
  if (path == kStandardInput || !std::filesystem::is_regular_file(path, error)) return std::nullopt;
  const absl::StatusOr<std::unique_ptr<File>> file = File::Open(path);
  if (!file.ok() || (*file)->Peek(kSqliteMagic.size()).value_or("") != kSqliteMagic)
    return std::nullopt;
  return absl::StrCat("sqlite:", absl::StrReplaceAll(path, {{"%", "%25"}, {"#", "%23"}}),
                      name.substr(path.size()));
}

absl::StatusOr<std::unique_ptr<Dataset>> Dataset::Find(const std::string& name,
                                                       FindOptions options) {
  if (name.starts_with("ssh://") && IsMissing(name))
    return absl::InvalidArgumentError("only `diff` reads over ssh; run this command on that host");
  if (NamesADatabase(name)) return ConnectToDatabase(name, options);
  if (const std::optional<std::string> url =
          options.looks_inside() ? UrlOfFile(name) : std::nullopt)
    return ConnectToDatabase(*url, options);
  if (absl::StrContains(name, "://") && IsMissing(name) && !NamesABucket(name)) {
    return absl::NotFoundError(
        "there is no such file, and a URL starts with s3://, postgresql://, mysql://, "
        "mariadb://, sqlite: or adbc:");
  }
  return AtPath(name, std::move(options));
}

absl::StatusOr<std::unique_ptr<Dataset>> Dataset::AtPath(const std::string& path,
                                                         FindOptions options) {
  CURVESUM_ASSIGN_OR_RETURN(std::shared_ptr<Storage> storage, Storage::Of(path, options.control));
  return In(std::move(storage), path, std::move(options));
}

absl::StatusOr<std::unique_ptr<Dataset>> Dataset::In(std::shared_ptr<Storage> storage,
                                                     const std::string& path, FindOptions options) {
  CURVESUM_ASSIGN_OR_RETURN(const Storage::Entry entry, storage->Examine(path));
  if (entry.is_folder()) return NewFolderDataset(std::move(storage), path, std::move(options));
  CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<File> file, storage->Open(path, options.file));
  return std::make_unique<FileDataset>(path, std::move(file), std::move(options));
}

absl::StatusOr<NewSnapshot> Dataset::Renew(Renewal /*renewal*/) {
  return absl::InvalidArgumentError("this is no table of a database");
}

absl::StatusOr<TableList> Dataset::Tables() { return NoDatabase(); }

absl::StatusOr<std::unique_ptr<Dataset>> Dataset::Table(const std::string& /*name*/) {
  return NoDatabase();
}

}  // namespace curvesum::input
