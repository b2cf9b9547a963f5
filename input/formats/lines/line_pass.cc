#include "curvesum/input/formats/lines/line_pass.h"

#include <utility>

#include "curvesum/base/status.h"
#include "curvesum/input/formats/lines/line_splitter.h"
#include "curvesum/input/text/split_in_parallel.h"

namespace curvesum::input {
namespace {

class LinePass final : public TextPass {
 public:
  LinePass(std::unique_ptr<ByteStream> text, const InputOptions& options)
      : text_(std::move(text)), options_(options) {}

  const Schema& schema() const override { return schema_; }

  absl::StatusOr<ReadResult> Finish(const ReadOptions& reading, const NewSink& new_sink) override {
    CURVESUM_ASSIGN_OR_RETURN(
        const Counts counts,
        SplitInParallel(*text_, 0, *NewLineSplitter(options_), options_, reading, new_sink));
    ReadResult result = {.elements = counts.elements};
    if (counts.elements == 0) result.warnings = {"no elements; all empty inputs match"};
    return result;
  }

 private:
  std::unique_ptr<ByteStream> text_;
  const InputOptions& options_;
  Schema schema_;
};

}  // namespace

std::unique_ptr<TextPass> StartLinePass(std::unique_ptr<ByteStream> text,
                                        const InputOptions& options) {
  return std::make_unique<LinePass>(std::move(text), options);
}

}  // namespace curvesum::input
