#include "curvesum/input/formats/tree/tree.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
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
#include "curvesum/input/storage/file.h"
#include "curvesum/input/storage/part_queue.h"

namespace curvesum::input {
namespace {

enum class Field : uint8_t { kPath, kKind, kContent };

using Kind = Storage::Entry::Kind;
constexpr std::string_view kKindNames[] = {"file", "executable", "folder", "link", "other"};

absl::StatusOr<std::string> HashOfFile(absl::StatusOr<std::unique_ptr<File>> opened,
                                       Buffer& buffer) {
  CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<File> file, std::move(opened));
  const std::unique_ptr<ByteStream> stream = file->NewStream();
  CURVESUM_ASSIGN_OR_RETURN(
      const std::string hash,
      HashStream([&](std::span<char> out) { return stream->Read(out); }, buffer));
  CURVESUM_ASSIGN_OR_RETURN(const File::Change change, file->CheckForChange());
  if (change != File::Change::kNone) return ChangedBetweenReadings();
  return absl::BytesToHexString(hash);
}

absl::StatusOr<std::string> TargetOfLink(const std::string& path) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::read_symlink(path, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot read the link");
  return target.string();
}

// Fetch walks the folders, and leaves each entry's kind and path for Complete, which hashes.
class TreeCursor final : public Cursor {
 public:
  TreeCursor(Storage& storage, const std::string& root, std::span<const Field> fields)
      : storage_(storage), root_(root), fields_(fields) {}

  absl::Status Enter(const std::string& prefix) {
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<std::string> names,
                              storage_.NamesIn(root_ + prefix));
    for (const std::string& name : names | std::views::reverse) waiting_.push_back(prefix + name);
    return absl::OkStatus();
  }

  absl::Status Fetch(Chunk& chunk) override {
    for (uint64_t bytes = 0;
         !waiting_.empty() && chunk.rows < kChunkEntries && bytes < kChunkFileBytes; ++chunk.rows) {
      const std::string path = std::move(waiting_.back());
      waiting_.pop_back();
      const absl::StatusOr<Storage::Entry> entry =
          storage_.Examine(root_ + path, Storage::Links::kKeep);
      if (!entry.ok()) return At(path, entry.status());
      if (entry->is_folder()) CURVESUM_RETURN_IF_ERROR(At(path, Enter(path + "/")));
      bytes += entry->bytes;
      chunk.raw.append(1, static_cast<char>(entry->kind)).append(path.c_str(), path.size() + 1);
    }
    return absl::OkStatus();
  }

  absl::Status Complete(Chunk& chunk) const override {
    std::vector<std::pair<Kind, std::string>> entries;
    for (size_t at = 0; at < chunk.raw.size(); at += entries.back().second.size() + 2)
      entries.emplace_back(static_cast<Kind>(chunk.raw[at]), &chunk.raw[at + 1]);
    const bool with_content = std::ranges::count(fields_, Field::kContent) != 0;
    const auto is_hashed = [&](Kind kind) {
      return with_content && Storage::Entry{kind}.is_file();
    };
    PartQueue files(storage_, entries.size(), [&](size_t row) {
      return is_hashed(entries[row].first) ? root_ + entries[row].second : "";
    });
    Buffer buffer;
    for (size_t row = 0; row < entries.size(); ++row) {
      const auto& [kind, path] = entries[row];
      absl::StatusOr<std::optional<std::string>> content = std::nullopt;
      if (kind == Kind::kLink) content = TargetOfLink(root_ + path);
      if (is_hashed(kind)) content = HashOfFile(files.Open(row), buffer);
      if (!content.ok()) return At(path, content.status());
      chunk.spelled.AddRow();
      for (size_t i = 0; i < fields_.size(); ++i) {
        if (fields_[i] == Field::kPath) chunk.spelled.Set(i, path);
        if (fields_[i] == Field::kKind) chunk.spelled.Set(i, kKindNames[static_cast<size_t>(kind)]);
        if (fields_[i] == Field::kContent && *content) chunk.spelled.Set(i, **content);
      }
    }
    return absl::OkStatus();
  }

 private:
  static constexpr uint64_t kChunkEntries = 128;
  static constexpr uint64_t kChunkFileBytes = uint64_t{2} << 20;

  Storage& storage_;
  const std::string& root_;
  std::span<const Field> fields_;
  std::vector<std::string> waiting_;  // The next comes last.
};

class TreeTable final : public TypedTable {
 public:
  TreeTable(Storage& storage, std::string folder)
      : storage_(storage), root_(std::move(folder) + "/") {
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
    auto cursor = std::make_unique<TreeCursor>(storage_, root_, fields_);
    CURVESUM_RETURN_IF_ERROR(cursor->Enter(""));
    return cursor;
  }

 private:
  Storage& storage_;
  std::string root_;
  std::vector<Field> fields_;
};

}  // namespace

std::unique_ptr<TypedTable> NewTreeTable(Storage& storage, std::string folder) {
  return std::make_unique<TreeTable>(storage, std::move(folder));
}

}  // namespace curvesum::input
