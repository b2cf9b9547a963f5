#include "curvesum/oprf/parted_evaluation.h"

#include <algorithm>
#include <utility>

#include "curvesum/base/status.h"

namespace curvesum::oprf {

absl::StatusOr<PartedEvaluation> PartedEvaluation::Create(const Key& key, std::string_view blinded,
                                                          size_t points_per_part) {
  CURVESUM_ASSIGN_OR_RETURN(const size_t points, internal::CountPoints(key.suite(), blinded));
  CURVESUM_RETURN_IF_ERROR(key.protocol_->CheckCount(points));
  return PartedEvaluation(key, blinded, points, points_per_part);
}

PartedEvaluation::PartedEvaluation(const Key& key, std::string_view blinded, size_t points,
                                   size_t points_per_part)
    : key_(&key),
      blinded_(blinded),
      points_(points),
      points_per_part_(points_per_part),
      evaluated_(blinded.size(), '\0'),
      shares_((points + points_per_part - 1) / points_per_part) {}

void PartedEvaluation::RunPart(size_t part) { shares_[part] = Evaluate(part * points_per_part_); }

absl::StatusOr<Point> PartedEvaluation::Evaluate(size_t first) {
  const size_t size = internal::PointBytes(key_->suite());
  CURVESUM_ASSIGN_OR_RETURN(
      const PointBatch blinded,
      internal::DecodeElements(key_->suite(),
                               blinded_.substr(first * size, points_per_part_ * size), first));
  CURVESUM_ASSIGN_OR_RETURN(const PointBatch evaluated, MultiplyBatch(blinded, key_->secret_));
  std::ranges::copy(internal::Published(evaluated).packed(), &evaluated_[first * size]);
  if (key_->mode() == Mode::kPlain) return Point();
  return key_->protocol_->Composites(key_->public_key_, blinded, evaluated, first,
                                     /*both=*/false)[0];
}

absl::StatusOr<Evaluation> PartedEvaluation::Finish() {
  for (const absl::StatusOr<Point>& share : shares_) CURVESUM_RETURN_IF_ERROR(share.status());
  if (key_->mode() == Mode::kPlain) return Evaluation{std::move(evaluated_), ""};
  Point m(key_->suite().curve());
  for (const absl::StatusOr<Point>& share : shares_) m = *m.Add(*share);
  CURVESUM_ASSIGN_OR_RETURN(const Scalar nonce, Scalar::Random(m.curve()));
  return Evaluation{std::move(evaluated_),
                    key_->protocol_->Prove(key_->secret_, key_->public_key_, m, nonce)};
}

}  // namespace curvesum::oprf
