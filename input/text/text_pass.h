#ifndef CURVESUM_INPUT_TEXT_TEXT_PASS_H_
#define CURVESUM_INPUT_TEXT_TEXT_PASS_H_

#include "absl/status/statusor.h"
#include "curvesum/input/source.h"

namespace curvesum::input {

// One pass over a text whose top, such as a header, has been read.
class TextPass {
 public:
  virtual ~TextPass() = default;

  virtual const Schema& schema() const = 0;

  // As Source::Read, but only once.
  virtual absl::StatusOr<ReadResult> Finish(const ReadOptions& options,
                                            const NewSink& new_sink) = 0;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_TEXT_TEXT_PASS_H_
