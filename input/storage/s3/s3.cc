// The plugin that reads S3, through Apache Arrow's filesystem.

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <random>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "arrow/filesystem/filesystem.h"
#include "arrow/filesystem/s3fs.h"
#include "arrow/io/interfaces.h"
#include "arrow/util/future.h"
#include "arrow/util/io_util.h"
#include "arrow/util/key_value_metadata.h"
#include "arrow/util/thread_pool.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/storage/bucket.h"
#include "curvesum/input/storage/s3/settings.h"

namespace curvesum::input {
namespace {

// The wait doubles from a tenth of a second, less a random part so that requests spread out.
class Retries final : public arrow::fs::S3RetryStrategy {
 public:
  bool ShouldRetry(const AWSErrorDetail& error, int64_t retries) override {
    // libcurl's codes for a certificate that is not trusted, and for unusable authorities.
    const bool passing = error.should_retry && !error.message.starts_with("curlCode: 60,") &&
                         !error.message.starts_with("curlCode: 77,");
    if (passing && retries + 1 >= attempts) given_up = true;
    return passing && !given_up;
  }

  int64_t CalculateDelayBeforeNextRetry(const AWSErrorDetail& /*error*/, int64_t retries) override {
    const int64_t most = int64_t{100} << std::min<int64_t>(retries, 5);
    return most - std::random_device()() % (most / 2);
  }

  int attempts = 1;
  std::atomic<bool> given_up = false;
};

// What stands between `before` and the next `after`, or the end.
std::string_view Between(std::string_view text, std::string_view before, std::string_view after) {
  const size_t start = text.find(before);
  if (start == std::string_view::npos) return "";
  text.remove_prefix(start + before.size());
  return text.substr(0, text.find(after));
}

// Arrow must be shut down before any of its statics go, and it makes one with its first filesystem.
// That joins a thread, which a forked child lacks.
int FinalizeAtExit() {
  static const pid_t starter = getpid();
  return std::atexit([] {
    if (getpid() == starter) std::ignore = arrow::fs::EnsureS3Finalized();
  });
}

class S3Bucket final : public Bucket {
 public:
  S3Bucket(std::string name, std::shared_ptr<arrow::internal::ThreadPool> pool)
      : name_(std::move(name)), pool_(std::move(pool)) {}
  ~S3Bucket() override {
    retries_->given_up = true;
    std::ignore = pool_->Shutdown();
  }

  absl::Status Connect() override {
    CURVESUM_ASSIGN_OR_RETURN(settings_, ReadS3Settings());
    retries_->attempts = settings_.attempts;
    settings_.options.retry_strategy = retries_;
    CURVESUM_RETURN_IF_ERROR(MakeFilesystem());
    const arrow::Result<arrow::fs::FileInfo> bucket = filesystem_->GetFileInfo(name_);
    if (bucket.ok() && !bucket->IsDirectory())
      return absl::NotFoundError("there is no such bucket");
    // Arrow tells the bucket's region only in its message.
    const std::string_view region =
        Between(bucket.status().message(), "while the bucket is located in '", "'");
    if (!region.empty()) {
      settings_.options.region = region;
      return MakeFilesystem();
    }
    // One may be allowed to read objects, but not to look at their bucket.
    const absl::Status status = StatusOf(bucket.status());
    return absl::IsPermissionDenied(status) ? absl::OkStatus() : status;
  }

  absl::Status List(const std::string& folder, bool recursive,
                    const std::function<absl::Status(const Listed&)>& visit) override {
    CURVESUM_RETURN_IF_ERROR(RefuseIfGivenUp());
    arrow::fs::FileSelector selector;
    selector.base_dir = PathOf(folder);
    selector.recursive = recursive;
    for (const arrow::fs::FileInfoGenerator pages = filesystem_->GetFileInfoGenerator(selector);;) {
      CURVESUM_ASSIGN_OR_RETURN(const arrow::fs::FileInfoVector page,
                                ValueOf(pages().MoveResult()));
      if (page.empty()) return absl::OkStatus();
      for (const arrow::fs::FileInfo& info : page) {
        const bool is_folder = info.IsDirectory();
        const std::string_view path = info.path();
        const auto written = std::chrono::floor<std::chrono::seconds>(info.mtime());
        CURVESUM_RETURN_IF_ERROR(
            visit({path.substr(std::min(name_.size() + 1, path.size())), is_folder,
                   static_cast<uint64_t>(is_folder ? 0 : info.size()),
                   is_folder ? 0 : written.time_since_epoch().count()}));
      }
    }
  }

  absl::StatusOr<Head> Look(const std::string& key) override {
    CURVESUM_RETURN_IF_ERROR(RefuseIfGivenUp());
    CURVESUM_ASSIGN_OR_RETURN(const auto file, ValueOf(filesystem_->OpenInputFile(PathOf(key))));
    CURVESUM_ASSIGN_OR_RETURN(const int64_t bytes, ValueOf(file->GetSize()));
    CURVESUM_ASSIGN_OR_RETURN(const auto headers, ValueOf(file->ReadMetadata()));
    Head head = {static_cast<uint64_t>(bytes)};
    for (const char* name : {"ETag", "VersionId", "Last-Modified"})
      absl::StrAppend(&head.version, headers->Get(name).ValueOr(""), "\n");
    return head;
  }

  absl::Status Get(const std::string& key, uint64_t offset, std::span<char> out) override {
    CURVESUM_RETURN_IF_ERROR(RefuseIfGivenUp());
    // An error's text goes where the bytes would, and is neither understood nor retried unless it
    // fits. A range may pass the object's end.
    std::string roomier(out.size() < kErrorBytes ? kErrorBytes : 0, '\0');
    const std::span<char> room = roomier.empty() ? out : std::span(roomier);
    // Given a size, Arrow does not ask for one.
    arrow::fs::FileInfo info(PathOf(key), arrow::fs::FileType::File);
    info.set_size(static_cast<int64_t>(offset + room.size()));
    CURVESUM_ASSIGN_OR_RETURN(const auto file, ValueOf(filesystem_->OpenInputFile(info)));
    CURVESUM_ASSIGN_OR_RETURN(
        const int64_t size,
        ValueOf(file->ReadAt(static_cast<int64_t>(offset), std::ssize(room), room.data())));
    roomier.copy(out.data(), out.size());
    return size >= std::ssize(out) ? absl::OkStatus() : absl::DataLossError("it ends too early");
  }

  absl::Status Spawn(std::function<void()> work) override {
    return StatusOf(pool_->Spawn(std::move(work)));
  }

  bool Stop(std::chrono::milliseconds patience) override {
    retries_->given_up = true;
    const auto end = std::chrono::steady_clock::now() + patience;
    while (pool_->GetNumTasks() > 0 && std::chrono::steady_clock::now() < end)
      std::this_thread::sleep_for(patience / 50);
    return pool_->GetNumTasks() == 0;
  }

 private:
  std::string PathOf(const std::string& key) const {
    return key.empty() ? name_ : absl::StrCat(name_, "/", key);
  }

  absl::Status MakeFilesystem() {
    CURVESUM_ASSIGN_OR_RETURN(
        filesystem_, ValueOf(arrow::fs::S3FileSystem::Make(settings_.options,
                                                           arrow::io::IOContext(pool_.get()))));
    static std::once_flag once;
    std::call_once(once, FinalizeAtExit);
    return absl::OkStatus();
  }

  absl::Status RefuseIfGivenUp() {
    if (!retries_->given_up) return absl::OkStatus();
    const std::scoped_lock lock(mutex_);
    return absl::UnavailableError(last_fault_);
  }

  template <typename Value>
  absl::StatusOr<Value> ValueOf(arrow::Result<Value> result) {
    CURVESUM_RETURN_IF_ERROR(StatusOf(result.status()));
    return result.MoveValueUnsafe();
  }

  // Arrow has only "...AWS Error NAME during REQUEST operation: WHY" for the store's errors.
  absl::Status StatusOf(const arrow::Status& status) {
    if (status.ok()) return absl::OkStatus();
    if (status.IsOutOfMemory()) return OutOfMemory();
    const std::string message = WithoutCredentials(status.message());
    const std::string_view name = Between(message, "AWS Error ", " during ");
    if (arrow::internal::ErrnoFromStatus(status) == ENOENT || name == "NO_SUCH_KEY" ||
        name == "RESOURCE_NOT_FOUND")
      return absl::NotFoundError("there is no such object");
    std::string why(name.empty() ? message : Between(message, " operation: ", "\n"));
    if (why == "No response body." || why.empty()) why = name;
    why = absl::StrReplaceAll(why, {{"Unable to parse ExceptionName: ", ""}, {" Message:", ":"}});
    if (why.starts_with("UNKNOWN (")) why = std::string(Between(why, "(", ")"));
    const std::string store = settings_.endpoint.empty() ? "S3" : settings_.endpoint;
    if (retries_->given_up) {
      const std::scoped_lock lock(mutex_);
      last_fault_ = absl::StrCat("no good answer from ", store, " in ", settings_.attempts,
                                 settings_.attempts == 1 ? " try: " : " tries: ", why);
      return absl::UnavailableError(last_fault_);
    }
    if (name == "NETWORK_CONNECTION") {
      return absl::UnavailableError(absl::StrCat(
          "cannot trust ", store, "; name its authority with AWS_CA_BUNDLE (", why, ")"));
    }
    if (name != "ACCESS_DENIED" && name != "INVALID_ACCESS_KEY_ID" &&
        name != "SIGNATURE_DOES_NOT_MATCH" && !absl::StrContains(name, "status 403"))
      return absl::FailedPreconditionError(absl::StrCat(store, " says: ", why));
    return absl::PermissionDeniedError(absl::StrCat(
        store, " denies access",
        settings_.is_anonymous() ? ", and the AWS variables and files give no usable credentials"
                                 : "",
        ": ", why));
  }

  // A store may quote what it was sent.
  std::string WithoutCredentials(std::string message) const {
    const arrow::fs::S3Options& options = settings_.options;
    if (options.credentials_provider == nullptr) return message;
    for (const std::string& secret :
         {options.GetSessionToken(), options.GetSecretKey(), options.GetAccessKey()}) {
      if (secret.size() >= kLeastSecretBytes) absl::StrReplaceAll({{secret, "..."}}, &message);
    }
    return message;
  }

  static constexpr size_t kErrorBytes = size_t{16} << 10;
  // A shorter one is a dummy, and a part of many words.
  static constexpr size_t kLeastSecretBytes = 8;

  const std::string name_;
  const std::shared_ptr<arrow::internal::ThreadPool> pool_;
  const std::shared_ptr<Retries> retries_ = std::make_shared<Retries>();
  S3Settings settings_;
  std::shared_ptr<arrow::fs::S3FileSystem> filesystem_;

  std::mutex mutex_;  // Guards the rest.
  std::string last_fault_ = "the store gives no good answer";
};

absl::StatusOr<std::unique_ptr<Bucket>> NewS3Bucket(const std::string& name) {
  static const arrow::Status started = [] {
    arrow::fs::S3GlobalOptions options = {arrow::fs::S3LogLevel::Off};
    const arrow::Status status = arrow::fs::InitializeS3(options);
    FinalizeAtExit();
    return status;
  }();
  if (!started.ok()) return absl::InternalError(started.message());
  auto pool = arrow::internal::ThreadPool::Make(Bucket::kRequestsInFlight);
  if (!pool.ok()) return absl::ResourceExhaustedError(pool.status().message());
  return std::make_unique<S3Bucket>(name, *std::move(pool));
}

}  // namespace

extern "C" BucketPlugin* const curvesum_plugin = NewS3Bucket;

}  // namespace curvesum::input
