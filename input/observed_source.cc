#include "curvesum/input/observed_source.h"

#include <atomic>
#include <utility>

namespace curvesum::input {
namespace {

class ObservedSource final : public Source {
 public:
  ObservedSource(std::unique_ptr<Source> source, Observations observations)
      : source_(std::move(source)),
        progress_(std::move(observations.progress)),
        schema_(source_->schema()) {
    schema_.rules = std::move(observations.rules);
  }

  const Schema& schema() const override { return schema_; }

  absl::StatusOr<ReadResult> Read(const ReadOptions& options, const NewSink& new_sink) override {
    if (!progress_ || options.condition) return source_->Read(options, new_sink);
    std::atomic<uint64_t> rows = 0;
    const bool whole = !options.wanted_parts;
    progress_(0, whole);
    return source_->Read(options, [&] {
      return [&, sink = new_sink()](const Batch& batch) {
        if (!batch.elements.empty()) progress_(rows += batch.elements.size(), whole);
        return sink(batch);
      };
    });
  }

 private:
  std::unique_ptr<Source> source_;
  std::function<void(uint64_t rows, bool whole)> progress_;
  Schema schema_;
};

}  // namespace

std::unique_ptr<Source> Observed(std::unique_ptr<Source> source, Observations observations) {
  if (!observations.rules && !observations.progress) return source;
  return std::make_unique<ObservedSource>(std::move(source), std::move(observations));
}

}  // namespace curvesum::input
