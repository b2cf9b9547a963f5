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

class ListedDataset final : public input::Dataset {
 public:
  explicit ListedDataset(std::vector<Rows> readings) : readings_(std::move(readings)) {}

  std::string name() const override { return "rows"; }
  input::DatasetInfo Describe() const override { return {}; }
  absl::StatusOr<std::unique_ptr<input::Source>> Open(const input::InputOptions& /*options*/,
                                                      int /*threads*/) override {
    return SourceOf(readings_);
  }

 private:
  std::vector<Rows> readings_;
};

}  // namespace

std::string Row(uint64_t a, uint64_t b) {
  return Record().AddNumber("a", a).AddNumber("b", b).Encode().value();
}

std::unique_ptr<input::Source> SourceOf(std::vector<Rows> readings) {
  return std::make_unique<ListedSource>(std::move(readings));
}

std::shared_ptr<input::Dataset> DatasetOf(std::vector<Rows> readings) {
  return std::make_shared<ListedDataset>(std::move(readings));
}

verify::Side SideOf(std::vector<Rows> readings) {
  return verify::SideOfDataset(DatasetOf(std::move(readings)));
}

absl::StatusOr<std::vector<verify::DiffResult>> DiffOf(std::array<verify::Operand, 2> operands,
                                                       const verify::DiffOptions& options,
                                                       Control& control,
                                                       verify::DiffListener& listener) {
  CURVESUM_ASSIGN_OR_RETURN(const verify::Job job, verify::Job::Of(std::move(operands), {options}));
  return Diff(job, control, listener);
}

}  // namespace curvesum::testing
