// For this project's front ends. It is not part of the public interface.

#ifndef CURVESUM_OPRF_PARTED_EVALUATION_H_
#define CURVESUM_OPRF_PARTED_EVALUATION_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/oprf/oprf.h"

namespace curvesum::oprf {

// Key::BlindEvaluate in parts, which may run in any order and at the same time.
class PartedEvaluation {
 public:
  // `key` and `blinded` must outlive it.
  static absl::StatusOr<PartedEvaluation> Create(const Key& key, std::string_view blinded,
                                                 size_t points_per_part);

  size_t points() const { return points_; }
  size_t parts() const { return shares_.size(); }
  void RunPart(size_t part);
  // Call it once, after every part has run.
  absl::StatusOr<Evaluation> Finish();

 private:
  PartedEvaluation(const Key& key, std::string_view blinded, size_t points, size_t points_per_part);

  absl::StatusOr<Point> Evaluate(size_t first);

  const Key* key_;
  std::string_view blinded_;
  size_t points_;
  size_t points_per_part_;
  std::string evaluated_;
  std::vector<absl::StatusOr<Point>> shares_;  // Of each part in the proof's composite.
};

}  // namespace curvesum::oprf

#endif  // CURVESUM_OPRF_PARTED_EVALUATION_H_
