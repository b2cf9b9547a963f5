// A bucket has only keys, and gives no way to hold an object still. So this makes folders of the
// keys once, and afterwards shows that what was read is still as it was then.
//
// Asking for each object's version before and after would triple the requests for small parts. A
// second listing shows a replacement by its later time instead. Times are whole seconds, which
// leaves in doubt only the objects of the listing's last second, and those are asked.

#include "curvesum/input/storage/bucket_storage.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/plugins/plugin.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/input/storage/object_file.h"
#include "curvesum/input/storage/requests.h"

namespace curvesum::input {
namespace {

constexpr size_t kMostListed = 500'000;

// What is known of a key.
struct Known {
  bool is_folder = false;
  uint64_t bytes = 0;
  int64_t written = 0;
  std::optional<Bucket::Head> head = {};  // If it has been asked for.
  bool opened_as_part = false;
};
using Keys = std::map<std::string, Known>;

// No path leads to a key with such a part, since HTTP and file systems would shorten it.
bool HasOddPart(std::string_view key) {
  const std::vector<std::string_view> parts = absl::StrSplit(key, '/');
  return std::ranges::any_of(
      parts, [](std::string_view part) { return part.empty() || part == "." || part == ".."; });
}

absl::Status AddListed(const Bucket::Listed& listed, Keys& keys) {
  const auto refuse = [&](std::string_view why) {
    return absl::InvalidArgumentError(absl::StrCat("the key ", Quoted(listed.key), why));
  };
  if (HasOddPart(listed.key)) return refuse(" has //, . or .. as a part of its path");
  // Hadoop marks a folder with an empty object, of the folder's name or with this ending.
  if (listed.bytes == 0 && listed.key.ends_with("_$folder$")) return absl::OkStatus();
  const auto [place, is_new] =
      keys.emplace(listed.key, Known{listed.is_folder, listed.bytes, listed.written});
  if (!is_new && listed.is_folder != place->second.is_folder) {
    if (listed.bytes + place->second.bytes > 0) return refuse(" is both an object and a folder");
    place->second = {.is_folder = true};
  }
  if (keys.size() <= kMostListed) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("it has more objects than the limit of ", kMostListed));
}

absl::StatusOr<Keys> List(const Requests& requests, const std::string& folder, bool recursive) {
  const auto keys = std::make_shared<Keys>();  // A result would be copied.
  CURVESUM_RETURN_IF_ERROR(requests.Run([=](Bucket& bucket) {
    return bucket.List(folder, recursive, [&](const Bucket::Listed& listed) {
      // Only the user's folder is listed whole. An odd key beside it hides none of its rows.
      return !recursive && HasOddPart(listed.key) ? absl::OkStatus() : AddListed(listed, *keys);
    });
  }));
  return std::move(*keys);
}

// What the keys in a folder begin with.
std::string PrefixOf(const std::string& folder) { return folder.empty() ? "" : folder + "/"; }

auto StartLooking(const Requests& requests, const std::string& key) {
  return requests.Start([key](Bucket& bucket) { return bucket.Look(key); });
}

// Fails unless `now` is the object that it was.
absl::Status RequireSame(const absl::StatusOr<Bucket::Head>& now, const Bucket::Head& before) {
  if (!now.ok()) return absl::IsNotFound(now.status()) ? ObjectChanged("deleted") : now.status();
  return *now == before ? absl::OkStatus() : ObjectChanged("replaced");
}

class BucketStorage final : public Storage {
 public:
  BucketStorage(std::shared_ptr<const Requests> requests, std::string bucket_url)
      : requests_(std::move(requests)), bucket_url_(std::move(bucket_url)) {}

  // An object of just that name wins over a folder, unless it is empty and so may only mark one.
  absl::Status Start(const std::string& url) {
    root_ = KeyOf(url);
    absl::StatusOr<Bucket::Head> head = absl::NotFoundError("");
    if (!root_.empty() && !url.ends_with('/'))
      head = requests_->Wait(StartLooking(*requests_, root_));
    // A policy that covers only the folder denies the look at its name.
    if (!head.ok() && !absl::IsNotFound(head.status()) && !absl::IsPermissionDenied(head.status()))
      return head.status();
    if (!head.ok() || head->bytes == 0) {
      absl::StatusOr<Keys> keys = List(*requests_, root_, /*recursive=*/true);
      if (keys.ok()) return AddRootFolder(*std::move(keys));
      const bool absent = absl::IsNotFound(keys.status());
      if (absent && !head.ok())
        return absl::NotFoundError("the bucket has no object or folder of this name");
      if (!head.ok() || !(absent || absl::IsPermissionDenied(keys.status()))) return keys.status();
    }
    keys_[root_] = {.bytes = head->bytes, .head = *head};
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<std::string>> NamesIn(const std::string& folder) override {
    const std::string key = KeyOf(folder);
    const std::scoped_lock lock(mutex_);
    if (!IsBelowRoot(key) && !listed_outside_.contains(key)) {
      CURVESUM_ASSIGN_OR_RETURN(Keys more, List(*requests_, key, /*recursive=*/false));
      keys_.merge(more);
      listed_outside_.insert(key);
    }
    const std::string prefix = PrefixOf(key);
    std::vector<std::string> names;
    for (auto at = keys_.upper_bound(prefix); at != keys_.end() && at->first.starts_with(prefix);) {
      const size_t slash = at->first.find('/', prefix.size());
      if (slash == std::string::npos) {
        names.push_back(at++->first.substr(prefix.size()));
      } else {
        at = keys_.lower_bound(at->first.substr(0, slash) + static_cast<char>('/' + 1));
      }
    }
    return names;
  }

  absl::StatusOr<Entry> Examine(const std::string& path, Links /*links*/) override {
    const std::scoped_lock lock(mutex_);
    const auto found = keys_.find(KeyOf(path));
    if (found == keys_.end()) return absl::NotFoundError("there is no such object");
    return Entry{found->second.is_folder ? Entry::Kind::kFolder : Entry::Kind::kFile,
                 found->second.bytes};
  }

  std::string Resolved(const std::string& path) const override {
    return absl::StrCat(bucket_url_, "/", KeyOf(path));
  }

  absl::StatusOr<std::unique_ptr<File>> Open(const std::string& path,
                                             FileOptions options) override {
    const std::string key = KeyOf(path);
    const std::scoped_lock lock(mutex_);
    CURVESUM_ASSIGN_OR_RETURN(Known* const known, ObjectAt(key));
    if (!known->head) CURVESUM_RETURN_IF_ERROR(Note(StartLooking(*requests_, key), *known));
    const auto check = [requests = requests_, key, head = *known->head] {
      return RequireSame(requests->Wait(StartLooking(*requests, key)), head);
    };
    return NewObjectFile({requests_, key, known->bytes}, check, std::move(options));
  }

  absl::StatusOr<std::unique_ptr<File>> OpenPart(const std::string& path) override {
    const std::string key = KeyOf(path);
    const std::scoped_lock lock(mutex_);
    CURVESUM_ASSIGN_OR_RETURN(Known* const known, ObjectAt(key));
    known->opened_as_part = true;
    return NewObjectFile({requests_, key, known->bytes}, absl::OkStatus, {});
  }

  absl::Status CheckParts(const std::string& folder) override {
    const std::string key = KeyOf(folder);
    const std::string prefix = PrefixOf(key);
    absl::StatusOr<Keys> now = List(*requests_, key, /*recursive=*/true);
    if (absl::IsNotFound(now.status())) now = Keys();
    CURVESUM_RETURN_IF_ERROR(now.status());
    const std::scoped_lock lock(mutex_);
    std::map<std::string, Look> looks;
    for (auto at = keys_.lower_bound(prefix); at != keys_.end() && at->first.starts_with(prefix);
         ++at) {
      const auto& [part, known] = *at;
      if (!known.opened_as_part) continue;
      const auto found = now->find(part);
      if (found == now->end()) return At(part.substr(prefix.size()), ObjectChanged("deleted"));
      if (found->second.bytes != known.bytes || found->second.written != known.written)
        return At(part.substr(prefix.size()), ObjectChanged("replaced"));
      if (known.head) looks[part] = StartLooking(*requests_, part);
    }
    for (const auto& [part, look] : looks) {
      CURVESUM_RETURN_IF_ERROR(
          At(part.substr(prefix.size()), RequireSame(requests_->Wait(look), *keys_.at(part).head)));
    }
    return absl::OkStatus();
  }

  size_t parts_ahead() const override { return Bucket::kRequestsInFlight; }

 private:
  using Look = Requests::Pending<absl::StatusOr<Bucket::Head>>;

  // Without slashes at its ends. A reader may have put two between a folder and a name.
  std::string KeyOf(std::string_view path) const {
    return absl::StrJoin(
        absl::StrSplit(absl::StripPrefix(path, bucket_url_), '/', absl::SkipEmpty()), "/");
  }

  bool IsBelowRoot(const std::string& key) const {
    return PrefixOf(key).starts_with(PrefixOf(root_));
  }

  absl::StatusOr<Known*> ObjectAt(const std::string& key) {
    const auto found = keys_.find(key);
    if (found != keys_.end() && !found->second.is_folder) return &found->second;
    return absl::InvalidArgumentError("it is a folder in the bucket, and no object");
  }

  absl::Status Note(const Look& look, Known& known) const {
    const absl::StatusOr<Bucket::Head> head = requests_->Wait(look);
    CURVESUM_RETURN_IF_ERROR(RequireSame(head, {known.bytes, head.ok() ? head->version : ""}));
    known.head = *head;
    return absl::OkStatus();
  }

  absl::Status AddRootFolder(Keys keys) {
    keys_ = std::move(keys);
    int64_t newest = 0;
    for (const Known& known : keys_ | std::views::values) newest = std::max(newest, known.written);
    std::map<std::string, Look> looks;
    for (const auto& [key, known] : keys_) {
      if (known.bytes > 0 && known.written == newest) looks[key] = StartLooking(*requests_, key);
    }
    for (const auto& [key, look] : looks)
      CURVESUM_RETURN_IF_ERROR(At(key.substr(PrefixOf(root_).size()), Note(look, keys_[key])));
    keys_[root_] = {.is_folder = true};
    return absl::OkStatus();
  }

  const std::shared_ptr<const Requests> requests_;
  const std::string bucket_url_;
  std::string root_;  // The key that the user named.

  std::mutex mutex_;  // Guards the rest.
  Keys keys_;
  std::set<std::string> listed_outside_;  // Folders that are not below the root.
};

}  // namespace

absl::StatusOr<std::shared_ptr<Storage>> OpenBucketStorage(const std::string& url,
                                                           Control* control) {
  CURVESUM_ASSIGN_OR_RETURN(const BucketAddress address, BucketAddress::Parse(url));
  if (!address.key.empty() && HasOddPart(absl::StripSuffix(address.key, "/")))
    return absl::InvalidArgumentError("its key has //, . or .. as a part of its path");
  CURVESUM_ASSIGN_OR_RETURN(BucketPlugin* const open, LoadPlugin<BucketPlugin>("s3"));
  CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<Bucket> bucket, open(address.bucket));
  const auto requests = std::make_shared<const Requests>(std::move(bucket), control);
  CURVESUM_RETURN_IF_ERROR(requests->Run([](Bucket& opened) { return opened.Connect(); }));
  const auto storage =
      std::make_shared<BucketStorage>(requests, absl::StrCat(kBucketScheme, address.bucket));
  CURVESUM_RETURN_IF_ERROR(storage->Start(url));
  return storage;
}

}  // namespace curvesum::input
