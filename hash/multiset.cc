#include "curvesum/hash/multiset.h"

#include <mutex>
#include <utility>

#include "curvesum/hash/multiset_sum.h"
#include "curvesum/hash/multiset_workspace.h"

namespace curvesum {

// The multiset is the sum together with what the workspace has gathered.
struct Multiset::State {
  explicit State(const MultisetSum& start) : sum(start), workspace(start) {}

  MultisetSum sum;
  MultisetWorkspace workspace;
  // The const methods hold it, because they empty the workspace into the sum.
  std::mutex mutex;
};

absl::StatusOr<Multiset> Multiset::Create(Suite suite, const MultisetOptions& options) {
  const absl::StatusOr<MultisetSum> sum = MultisetSum::Create(suite, options);
  if (!sum.ok()) return sum.status();
  return Multiset(std::make_unique<State>(*sum));
}

Multiset::Multiset(std::unique_ptr<State> state) : state_(std::move(state)) {}

Multiset::Multiset(const Multiset& other) {
  const std::scoped_lock lock(other.state_->mutex);
  other.state_->workspace.MoveInto(other.state_->sum);
  state_ = std::make_unique<State>(other.state_->sum);
}

Multiset& Multiset::operator=(const Multiset& other) {
  if (this != &other) *this = Multiset(other);
  return *this;
}

Multiset::Multiset(Multiset&& other) noexcept = default;
Multiset& Multiset::operator=(Multiset&& other) noexcept = default;
Multiset::~Multiset() = default;

void Multiset::Add(std::string_view element, int64_t multiplicity) {
  state_->workspace.Add(element, multiplicity);
}

void Multiset::Remove(std::string_view element, int64_t multiplicity) {
  state_->workspace.Remove(element, multiplicity);
}

void Multiset::AddAll(std::span<const std::string_view> elements) {
  state_->workspace.AddAll(elements);
}

absl::Status Multiset::Merge(const Digest& other) { return state_->sum.Merge(other); }

absl::Status Multiset::Subtract(const Digest& other) { return state_->sum.Subtract(other); }

Digest Multiset::digest() const {
  const std::scoped_lock lock(state_->mutex);
  state_->workspace.MoveInto(state_->sum);
  return state_->sum.digest();
}

}  // namespace curvesum
