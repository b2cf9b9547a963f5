#include "curvesum/input/formats/tree/tree.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "curvesum/base/buffer.h"
#include "curvesum/base/status.h"
#include "curvesum/hash/stream_hash.h"
#include "curvesum/input/folders/listing.h"
#include "curvesum/input/storage/file.h"

namespace curvesum::input {
namespace {

enum class Field : uint8_t { kPath, kKind, kContent };

struct Entry {
  std::string_view kind;
  std::optional<std::string> content = {};
};

absl::StatusOr<std::string> HashOfFile(const std::string& path, Buffer& buffer) {
  CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<File> file, File::Open(path));
  const std::unique_ptr<ByteStream> stream = file->NewStream();
  CURVESUM_ASSIGN_OR_RETURN(
      const std::string hash,
      HashStream([&](std::span<char> out) { return stream->Read(out); }, buffer));
  CURVESUM_ASSIGN_OR_RETURN(const File::Change change, file->CheckForChange());
  if (change != File::Change::kNone) return ChangedBetweenReadings();
  return absl::BytesToHexString(hash);
}

absl::StatusOr<Entry> Examine(const std::string& path, mode_t mode, bool with_content,
                              Buffer& buffer) {
  if (S_ISLNK(mode)) {
    std::error_code error;
    const std::filesystem::path target = std::filesystem::read_symlink(path, error);
    if (error) return absl::ErrnoToStatus(error.value(), "cannot read the link");
    return Entry{"link", target.string()};
  }
  if (!S_ISREG(mode)) return Entry{S_ISDIR(mode) ? "folder" : "other"};
  Entry entry = {(mode & S_IXUSR) != 0 ? "executable" : "file"};
  if (with_content) {
    CURVESUM_ASSIGN_OR_RETURN(entry.content, HashOfFile(path, buffer));
  }
  return entry;
}

// Fetch walks the folders, and leaves each entry's mode and path for Complete, which hashes.
class TreeCursor final : public Cursor {
 public:
  TreeCursor(const std::string& root, std::span<const Field> fields)
      : root_(root), fields_(fields) {}

  absl::Status Enter(const std::string& prefix) {
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<std::string> names, NamesInFolder(root_ + prefix));
    for (const std::string& name : names | std::views::reverse) waiting_.push_back(prefix + name);
    return absl::OkStatus();
  }

  absl::Status Fetch(Chunk& chunk) override {
    for (uint64_t bytes = 0;
         !waiting_.empty() && chunk.rows < kChunkEntries && bytes < kChunkFileBytes; ++chunk.rows) {
      const std::string path = std::move(waiting_.back());
      waiting_.pop_back();
      struct stat about = {};
      if (lstat((root_ + path).c_str(), &about) != 0)
        return At(path, absl::ErrnoToStatus(errno, "cannot open"));
      if (S_ISDIR(about.st_mode)) CURVESUM_RETURN_IF_ERROR(At(path, Enter(path + "/")));
      bytes += about.st_size;
      chunk.raw.append(reinterpret_cast<const char*>(&about.st_mode), sizeof about.st_mode)
          .append(path.c_str(), path.size() + 1);
    }
    return absl::OkStatus();
  }

  absl::Status Complete(Chunk& chunk) const override {
    const bool with_content = std::ranges::count(fields_, Field::kContent) != 0;
    Buffer buffer;
    for (size_t at = 0; at < chunk.raw.size();) {
      mode_t mode = 0;
      std::memcpy(&mode, &chunk.raw[at], sizeof mode);
      const std::string path = &chunk.raw[at + sizeof mode];
      at += sizeof mode + path.size() + 1;
      const absl::StatusOr<Entry> entry = Examine(root_ + path, mode, with_content, buffer);
      if (!entry.ok()) return At(path, entry.status());
      chunk.spelled.AddRow();
      for (size_t i = 0; i < fields_.size(); ++i) {
        if (fields_[i] == Field::kPath) chunk.spelled.Set(i, path);
        if (fields_[i] == Field::kKind) chunk.spelled.Set(i, entry->kind);
        if (fields_[i] == Field::kContent && entry->content) chunk.spelled.Set(i, *entry->content);
      }
    }
    return absl::OkStatus();
  }

 private:
  static constexpr uint64_t kChunkEntries = 128;
  static constexpr uint64_t kChunkFileBytes = uint64_t{2} << 20;

  const std::string& root_;
  std::span<const Field> fields_;
  std::vector<std::string> waiting_;  // The next comes last.
};

class TreeTable final : public TypedTable {
 public:
  explicit TreeTable(std::string folder) : root_(std::move(folder) + "/") {
    description_.names = {"path", "kind", "content"};
    description_.key = {"path"};
  }

  absl::StatusOr<Layout> Select(std::span<const size_t> positions) override {
    for (const size_t position : positions) fields_.push_back(static_cast<Field>(position));
    return std::vector<std::optional<table::OwnType>>(positions.size(),
                                                      table::OwnType{ValueType::kText});
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Open(size_t /*stream*/,
                                               const ReadOptions& /*options*/) override {
    auto cursor = std::make_unique<TreeCursor>(root_, fields_);
    CURVESUM_RETURN_IF_ERROR(cursor->Enter(""));
    return cursor;
  }

 private:
  std::string root_;
  std::vector<Field> fields_;
};

}  // namespace

std::unique_ptr<TypedTable> NewTreeTable(std::string folder) {
  return std::make_unique<TreeTable>(std::move(folder));
}

}  // namespace curvesum::input
