#include "curvesum/tests/verify/diff_support.h"

#include <algorithm>
#include <mutex>

#include "curvesum/base/status.h"
#include "curvesum/hash/record.h"
#include "curvesum/input/workers.h"
#include "curvesum/verify/sides/source_side.h"

namespace curvesum::testing {
namespace {

class ListedSource final : public input::Source {
 public:
  explicit ListedSource(std::vector<Rows> readings) : readings_(std::move(readings)) {}

  const input::Schema& schema() const override { return schema_; }

  absl::StatusOr<input::ReadResult> Read(const input::ReadOptions& options,
                                         const input::NewSink& new_sink) override {
    const Rows& rows = readings_[std::min(done_++, readings_.size() - 1)];
    std::mutex mutex;
    size_t row = 0;
    uint64_t copies = 0;
    uint64_t total = 0;
    absl::Status status;
    CURVESUM_RETURN_IF_ERROR(input::RunSteps(options.threads, [&] {
      return [&, sink = new_sink()] {
        std::vector<std::string_view> elements;
        std::vector<uint64_t> origins;
        std::unique_lock lock(mutex);
        while (row < rows.size() && elements.size() < 1000) {
          elements.emplace_back(rows[row].first);
          origins.push_back(++total);
          if (++copies < rows[row].second) continue;
          copies = 0;
          ++row;
        }
        lock.unlock();
        const absl::Status taken = sink({elements, origins});
        lock.lock();
        status.Update(taken);
        return status.ok() && row < rows.size();
      };
    }));
    CURVESUM_RETURN_IF_ERROR(status);
    return input::ReadResult{total, {0, 0}};
  }

 private:
  std::vector<Rows> readings_;
  size_t done_ = 0;
  input::Schema schema_ = {.is_table = true, .columns = {{"a"}, {"b"}}};
};

}  // namespace

std::string Row(uint64_t a, uint64_t b) {
  return Record().AddNumber("a", a).AddNumber("b", b).Encode().value();
}

std::unique_ptr<input::Source> SourceOf(std::vector<Rows> readings) {
  return std::make_unique<ListedSource>(std::move(readings));
}

std::unique_ptr<verify::Side> SideOf(std::vector<Rows> readings, Control& control) {
  const auto open = [readings = std::move(readings)](const input::InputOptions&, int /*threads*/) {
    return SourceOf(readings);
  };
  return std::make_unique<verify::SourceSide>(open, /*needs_calling_thread=*/false, control);
}

}  // namespace curvesum::testing
