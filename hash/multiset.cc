#include "curvesum/hash/multiset.h"

#include <mutex>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/curve/internal/point_array.h"
#include "curvesum/curve/internal/point_bytes.h"
#include "curvesum/curve/internal/secret_multiply.h"
#include "curvesum/curve/internal/weighted_sum.h"
#include "curvesum/field/internal/wipe_stack.h"
#include "curvesum/hash/internal/element_queue.h"
#include "curvesum/hash/internal/message_mapper.h"
#include "curvesum/hash/internal/suite_access.h"

namespace curvesum {

using internal::AffinePoint;
using internal::kMaxBatch;
using internal::PointArray;
using internal::PreparedCurve;
using internal::SuiteAccess;
using internal::Timing;
using internal::Weight;
using internal::Width;

namespace {

constexpr size_t kMaxDomainBytes = 200;

// The multiset is total_ + cofactor * (the points in sums_ + the maps of the elements in queue_).
// Each batch of elements is added point by point to sums_, so that it shares one inversion.
class Accumulator {
 public:
  Accumulator(Suite suite, const MultisetOptions& options, internal::Backend backend)
      : suite_(suite),
        timing_(options.constant_time ? Timing::kConstant : Timing::kVariable),
        curve_(&PreparedCurve::For(SuiteAccess::CurveOf(suite), backend, Width::kLanes)),
        mapper_(curve_->spec(), SuiteAccess::HashOf(suite), backend,
                absl::StrCat("CURVESUM-V01-MULTISET-", suite.name(), ":", options.domain), 1),
        queue_(timing_),
        batch_(*curve_, timing_),
        sums_(*curve_, timing_) {}

  Accumulator(const Accumulator&) = default;
  Accumulator& operator=(const Accumulator&) = delete;
  ~Accumulator() { internal::Wipe(&total_, sizeof total_); }

  Suite suite() const { return suite_; }

  void Add(std::string_view element, Weight weight) {
    if (queue_.Push(element, weight)) Flush();
  }

  void AddAll(std::span<const std::string_view> elements) {
    // A short remainder would pay for its inversions alone, so it waits for company.
    while (elements.size() >= kMaxBatch / 4) {
      const size_t count = std::min(elements.size(), kMaxBatch);
      AddBatch(elements.first(count), {});
      elements = elements.subspan(count);
    }
    for (const std::string_view element : elements) Add(element, {});
  }

  absl::Status Merge(const Digest& other, bool subtract) {
    if (other.suite() != suite_) {
      return absl::InvalidArgumentError(absl::StrCat("cannot combine a ", other.suite().name(),
                                                     " digest with a ", suite_.name(), " one"));
    }
    const absl::StatusOr<AffinePoint> point =
        DecodePoint(single(), other.bytes(), internal::PointForms::kCompressed);
    if (!point.ok()) return point.status();
    WipingIfSecret(1, [&] { total_ = AddPoints(single(), total_, subtract ? -*point : *point); });
    return absl::OkStatus();
  }

  // Moves everything into total_, so that asking again costs only what was added since.
  std::string Encode() {
    Flush();
    std::string bytes;
    WipingIfSecret(sums_.size(), [&] {
      if (sums_.size() > 0) {
        PointArray sum(single(), timing_);
        sum.Resize(1);
        sum.Set(0, sums_.TakeSum());
        sum.MultiplyByCofactor();
        total_ = AddPoints(single(), total_, sum.Get(0));
      }
      bytes = EncodePoint(single(), total_);
    });
    return bytes;
  }

 private:
  const PreparedCurve& single() const { return curve_->WithWidth(Width::kSingle); }

  // Does work on up to `count` elements or points.
  template <class Work>
  void WipingIfSecret(size_t count, Work work) {
    if (timing_ == Timing::kVariable) return work();
    internal::WipingStack(internal::kMultiplyStackBytes + mapper_.StackBytes(*curve_, count), work);
  }

  void Flush() {
    if (queue_.elements().empty()) return;
    AddBatch(queue_.elements(), queue_.weights());
    queue_.Clear();
  }

  // No weights stand for all ones.
  void AddBatch(std::span<const std::string_view> elements, std::span<const Weight> weights) {
    WipingIfSecret(elements.size(), [&] {
      mapper_.Map(elements, batch_);
      if (weights.empty()) {
        sums_.Add(batch_);
      } else {
        AddWeighted(sums_, batch_, weights);
      }
    });
  }

  Suite suite_;
  Timing timing_;
  const PreparedCurve* curve_;
  internal::MessageMapper mapper_;
  internal::ElementQueue queue_;
  PointArray batch_;
  PointArray sums_;
  AffinePoint total_;
};

}  // namespace

struct Multiset::State {
  template <class... Arguments>
  explicit State(const Arguments&... arguments) : accumulator(arguments...) {}

  Accumulator accumulator;
  // Held by the const methods, since digest() settles the accumulator.
  std::mutex mutex;
};

absl::StatusOr<Multiset> Multiset::Create(Suite suite, const MultisetOptions& options) {
  if (options.domain.size() > kMaxDomainBytes) {
    return absl::InvalidArgumentError(absl::StrCat("the domain has ", options.domain.size(),
                                                   " bytes, over the limit of ", kMaxDomainBytes));
  }
  const absl::StatusOr<internal::Backend> backend = internal::ActiveBackend();
  if (!backend.ok()) return backend.status();
  return Multiset(std::make_unique<State>(suite, options, *backend));
}

Multiset::Multiset(std::unique_ptr<State> state) : state_(std::move(state)) {}

Multiset::Multiset(const Multiset& other) {
  const std::scoped_lock lock(other.state_->mutex);
  state_ = std::make_unique<State>(other.state_->accumulator);
}

Multiset& Multiset::operator=(const Multiset& other) {
  if (this != &other) *this = Multiset(other);
  return *this;
}

Multiset::Multiset(Multiset&& other) noexcept = default;
Multiset& Multiset::operator=(Multiset&& other) noexcept = default;
Multiset::~Multiset() = default;

void Multiset::Add(std::string_view element, int64_t multiplicity) {
  state_->accumulator.Add(element, Weight::Of(multiplicity));
}

void Multiset::Remove(std::string_view element, int64_t multiplicity) {
  state_->accumulator.Add(element, -Weight::Of(multiplicity));
}

void Multiset::AddAll(std::span<const std::string_view> elements) {
  state_->accumulator.AddAll(elements);
}

absl::Status Multiset::Merge(const Digest& other) {
  return state_->accumulator.Merge(other, /*subtract=*/false);
}

absl::Status Multiset::Subtract(const Digest& other) {
  return state_->accumulator.Merge(other, /*subtract=*/true);
}

Digest Multiset::digest() const {
  const std::scoped_lock lock(state_->mutex);
  return {state_->accumulator.suite(), state_->accumulator.Encode()};
}

}  // namespace curvesum
