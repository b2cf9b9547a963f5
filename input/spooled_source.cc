#include "curvesum/input/spooled_source.h"

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/bucket_store.h"
#include "curvesum/base/status.h"

namespace curvesum::input {
namespace {

class SpooledSource final : public Source {
 public:
  explicit SpooledSource(std::unique_ptr<Source> source) : source_(std::move(source)) {}

  const Schema& schema() const override { return source_->schema(); }

  absl::StatusOr<ReadResult> Read(const ReadOptions& options, const NewSink& new_sink) override {
    if (!first_) return first_.emplace(ReadAndCopy(options, new_sink));
    CURVESUM_RETURN_IF_ERROR(first_->status());
    CURVESUM_RETURN_IF_ERROR(Replay(new_sink()));
    return *first_;
  }

 private:
  struct Head {
    uint64_t origin;
    size_t size;
  };

  absl::StatusOr<ReadResult> ReadAndCopy(ReadOptions options, const NewSink& new_sink) {
    options.origins = true;
    std::mutex mutex;
    return source_->Read(options, [&] {
      return [&, sink = new_sink()](const Batch& batch) {
        CURVESUM_RETURN_IF_ERROR(sink({batch.elements, batch.origins}));  // The copy has no parts.
        const std::scoped_lock lock(mutex);
        for (size_t i = 0; i < batch.elements.size(); ++i) {
          CURVESUM_RETURN_IF_ERROR(
              copy_.Append(0, Head{batch.origins[i], batch.elements[i].size()}, batch.elements[i]));
        }
        return absl::OkStatus();
      };
    });
  }

  absl::Status Replay(const Sink& sink) const {
    return copy_.Read(0, [&](std::string_view entries) {
      std::vector<std::string_view> elements;
      std::vector<uint64_t> origins;
      while (!entries.empty()) {
        const auto head = BucketStore::Take<Head>(entries);
        origins.push_back(head.origin);
        elements.push_back(entries.substr(0, head.size));
        entries.remove_prefix(head.size);
      }
      return sink({elements, origins});
    });
  }

  std::unique_ptr<Source> source_;
  BucketStore copy_{1, size_t{8} << 20};
  std::optional<absl::StatusOr<ReadResult>> first_;
};

}  // namespace

std::unique_ptr<Source> Spooled(std::unique_ptr<Source> source) {
  return std::make_unique<SpooledSource>(std::move(source));
}

}  // namespace curvesum::input
