#include "curvesum/sketch/sketch.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>
#include <vector>

#include "curvesum/base/status.h"
#include "curvesum/hash/fingerprint.h"
#include "curvesum/hash/multiset_workspace.h"
#include "curvesum/sketch/cell_table.h"
#include "curvesum/sketch/contents.h"

namespace curvesum {

constexpr size_t kSketchBatch = 1024;

struct Sketch::State {
  explicit State(sketch::Contents start) : contents(std::move(start)), workspace(contents.sum) {}

  const sketch::Contents& Settled() {
    const std::scoped_lock lock(mutex);
    AddWaitingToTable();
    workspace.MoveInto(contents.sum);
    return contents;
  }

  void AddToTable(std::span<const std::string_view> elements, std::span<const int64_t> counts) {
    std::vector<Fingerprint> fingerprints(elements.size());
    workspace.FindFingerprints(elements, fingerprints.data());
    std::vector<CountedFingerprint> counted(elements.size());
    for (size_t i = 0; i < counted.size(); ++i) counted[i] = {fingerprints[i], counts[i]};
    contents.table.AddAll(counted);
  }

  void AddWaitingToTable() {
    if (waiting.empty()) return;
    AddToTable(waiting, waiting_counts);
    waiting.clear();
    waiting_counts.clear();
    waiting_bytes = 0;
  }

  sketch::Contents contents;
  MultisetWorkspace workspace;  // Holds a part of the sum.
  // Copies of elements that are in the sum but not yet in the table, since a batch hashes faster.
  std::vector<std::string_view> waiting;
  std::vector<int64_t> waiting_counts;
  std::array<char, 8192> copies;
  size_t waiting_bytes = 0;
  std::mutex mutex;
};

absl::StatusOr<Sketch> Sketch::Create(size_t capacity, Suite suite, std::string_view domain) {
  CURVESUM_ASSIGN_OR_RETURN(const MultisetSum empty, sketch::EmptySum(suite, domain));
  CURVESUM_RETURN_IF_ERROR(sketch::CheckCapacity(capacity));
  return Sketch(std::make_unique<State>(
      sketch::Contents{empty, sketch::CellTable(sketch::CellsForCapacity(capacity))}));
}

absl::StatusOr<Sketch> Sketch::Parse(std::string_view bytes) {
  CURVESUM_ASSIGN_OR_RETURN(sketch::Contents contents, sketch::Contents::Parse(bytes));
  return Sketch(std::make_unique<State>(std::move(contents)));
}

Sketch::Sketch(std::unique_ptr<State> state) : state_(std::move(state)) {}
Sketch::Sketch(const Sketch& other) : state_(std::make_unique<State>(other.state_->Settled())) {}

Sketch& Sketch::operator=(const Sketch& other) {
  if (this != &other) *this = Sketch(other);
  return *this;
}

Sketch::Sketch(Sketch&& other) noexcept = default;
Sketch& Sketch::operator=(Sketch&& other) noexcept = default;
Sketch::~Sketch() = default;

void Sketch::Add(std::string_view element, int64_t multiplicity) {
  State& state = *state_;
  state.workspace.Add(element, multiplicity);
  if (element.size() > state.copies.size())
    return state.AddToTable({&element, 1}, {&multiplicity, 1});
  if (element.size() > state.copies.size() - state.waiting_bytes ||
      state.waiting.size() == kSketchBatch)
    state.AddWaitingToTable();
  char* const copy = state.copies.data() + state.waiting_bytes;
  state.waiting_bytes += element.copy(copy, element.size());
  state.waiting.emplace_back(copy, element.size());
  state.waiting_counts.push_back(multiplicity);
}

void Sketch::AddAll(std::span<const std::string_view> elements) {
  std::vector<Fingerprint> fingerprints;
  for (; !elements.empty(); elements = elements.subspan(fingerprints.size())) {
    fingerprints.resize(std::min(elements.size(), kSketchBatch));
    state_->workspace.AddAll(elements.first(fingerprints.size()), fingerprints.data());
    state_->contents.table.AddAll(fingerprints);
  }
}

absl::Status Sketch::Merge(const Sketch& other) {
  sketch::Contents& ours = state_->contents;
  const sketch::Contents& theirs = other.state_->Settled();
  std::string notes = ours.notes.empty() ? theirs.notes : ours.notes;
  CURVESUM_RETURN_IF_ERROR(ours.Merge(theirs));
  ours.notes = std::move(notes);
  return absl::OkStatus();
}

absl::StatusOr<Sketch::Difference> Sketch::Compare(const Sketch& other) const {
  const sketch::Contents& ours = state_->Settled();
  const sketch::Contents& theirs = other.state_->Settled();
  CURVESUM_RETURN_IF_ERROR(sketch::RequireComparable(ours.sum, theirs.sum));
  sketch::CellTable table = ours.table.Folded(std::min(ours.table.size(), theirs.table.size()));
  table.Subtract(theirs.table);
  const uint64_t estimate = std::max<uint64_t>(table.EstimateElements(), 2);
  std::vector<CountedFingerprint> found;
  if (!table.Peel(found)) return Difference{.estimate = estimate};

  MultisetSum corrected = theirs.sum;
  MultisetWorkspace workspace(corrected);
  workspace.AddAll(found);
  workspace.MoveInto(corrected);
  if (corrected.digest() != ours.sum.digest()) return sketch::FailedProof();
  Difference difference = {.complete = true, .estimate = found.size()};
  for (const auto& [fingerprint, count] : found)
    difference.entries.push_back({fingerprint.bytes(), count});
  std::ranges::sort(difference.entries, {}, &Entry::fingerprint);
  return difference;
}

std::string Sketch::FingerprintOf(std::string_view element) const {
  return FingerprintsOf({&element, 1});
}

std::string Sketch::FingerprintsOf(std::span<const std::string_view> elements) const {
  std::vector<Fingerprint> fingerprints(elements.size());
  MultisetWorkspace(state_->contents.sum).FindFingerprints(elements, fingerprints.data());
  return std::string(Fingerprint::BytesOf(fingerprints));
}

Digest Sketch::digest() const { return state_->Settled().sum.digest(); }

// The only notes that it can have came from a sketch, so they are short enough.
std::string Sketch::Serialize() const { return state_->Settled().Serialize().value(); }

}  // namespace curvesum
