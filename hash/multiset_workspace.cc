#include "curvesum/hash/multiset_workspace.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "curvesum/curve/internal/point_array.h"
#include "curvesum/curve/internal/secret_multiply.h"
#include "curvesum/curve/internal/weighted_sum.h"
#include "curvesum/field/internal/wipe_stack.h"
#include "curvesum/hash/internal/element_queue.h"
#include "curvesum/hash/internal/multiset_settings.h"

namespace curvesum {

using internal::kMaxBatch;
using internal::MultisetSettings;
using internal::PointArray;
using internal::Timing;
using internal::Weight;

// What has been gathered is cofactor * (the points in sums_ + the maps of the elements in queue_).
// Each batch of elements is added point by point to sums_, so that it shares one inversion.
class MultisetWorkspace::Buffers {
 public:
  explicit Buffers(const MultisetSettings& settings)
      : expanded_(settings.timing == Timing::kConstant),
        batch_(settings.single.WithWidth(internal::Width::kLanes), settings.timing),
        sums_(batch_.curve(), settings.timing),
        weighted_(batch_.curve(), settings.timing),
        settings_(settings),
        queue_(settings.timing) {}

  [[gnu::always_inline]] void Add(std::string_view element, Weight weight) {
    // If an allocation fails, the queue must not stay full or keep a view of the caller's bytes.
    absl::Cleanup undo = [this, count = queue_.elements().size()] { queue_.Truncate(count); };
    if (queue_.Push(element, weight)) Flush();
    std::move(undo).Cancel();
  }

  void AddAll(std::span<const std::string_view> elements) {
    while (elements.size() >= kMaxBatch / 4) {
      const size_t count = std::min(elements.size(), kMaxBatch);
      AddBatch(elements.first(count), {});
      elements = elements.subspan(count);
    }
    // The rest are too few to be worth two inversions, so they stay in the queue until a batch is
    // full.
    for (const std::string_view element : elements) Add(element, {});
  }

  void FindFingerprints(std::span<const std::string_view> elements, Fingerprint* out, bool add) {
    CURVESUM_CHECK(settings_.mapper.words() == kFingerprintWords && !secret());
    const size_t lanes = batch_.curve().lanes();
    while (!elements.empty()) {
      const auto some = elements.first(std::min(elements.size(), kMaxBatch));
      if (add) {
        AddBatch(some, {});
      } else {
        settings_.mapper.Expand(some, batch_.curve(), expanded_);
      }
      const uint64_t* words = expanded_.data();
      for (size_t i = 0; i < some.size(); ++i, ++out) {
        const uint64_t* first = words + internal::PackedOffset(i, kFingerprintWords, lanes);
        for (size_t w = 0; w < kFingerprintWords; ++w)
          out->words[w] = first[w * lanes] & Fingerprint::kMasks[w];
      }
      elements = elements.subspan(some.size());
    }
  }

  void AddFingerprints(std::span<const CountedFingerprint> elements) {
    CURVESUM_CHECK(settings_.mapper.words() == kFingerprintWords && !secret());
    const size_t lanes = batch_.curve().lanes();
    std::vector<Weight> weights;
    while (!elements.empty()) {
      const size_t count = std::min(elements.size(), kMaxBatch);
      const size_t size = batch_.curve().PacksFor(count) * lanes * kFingerprintWords;
      uint64_t* words = expanded_.Reserve(size);
      std::fill_n(words, size, 0);
      weights.resize(count);
      for (size_t i = 0; i < count; ++i) {
        uint64_t* first = words + internal::PackedOffset(i, kFingerprintWords, lanes);
        for (size_t w = 0; w < kFingerprintWords; ++w)
          first[w * lanes] = elements[i].fingerprint.words[w];
        weights[i] = Weight::Of(elements[i].count);
      }
      batch_.AssignMapped(words, kFingerprintWords, /*pieces=*/1, count);
      weighted_.Add(sums_, batch_, weights);
      elements = elements.subspan(count);
    }
  }

  void MoveInto(MultisetSum& total) {
    Flush();
    if (sums_.size() == 0) return;
    total.secret_ |= secret();
    WipingIf(total.secret_, [&] {
      PointArray sum(settings_.single, settings_.timing);
      sum.Resize(1);
      sum.Set(0, sums_.TakeSum());
      sum.MultiplyByCofactor();
      total.total_ = AddPoints(settings_.single, total.total_, sum.Get(0));
    });
  }

 private:
  static constexpr size_t kFingerprintWords = Fingerprint::kMasks.size();

  bool secret() const { return settings_.timing == Timing::kConstant; }

  // Runs work on elements or points, and wipes the stack afterwards if they are secret.
  template <class Work>
  void WipingIf(bool secret, Work work) {
    if (!secret) return work();
    internal::WipingStack(
        std::max(internal::kMultiplyStackBytes, internal::MessageMapper::StackBytes(sums_.curve())),
        work);
  }

  void Flush() {
    if (queue_.elements().empty()) return;
    AddBatch(queue_.elements(), queue_.weights());
    queue_.Clear();
  }

  // If `weights` is empty, every element has the weight 1.
  void AddBatch(std::span<const std::string_view> elements, std::span<const Weight> weights) {
    WipingIf(secret(), [&] {
      if (weights.empty()) {
        settings_.mapper.Expand(elements, batch_.curve(), expanded_);
        batch_.AssignMappedForSum(expanded_.data(), settings_.mapper.words(), elements.size());
        sums_.Add(batch_);
      } else {
        settings_.mapper.Map(elements, expanded_, batch_);
        weighted_.Add(sums_, batch_, weights);
      }
    });
  }

  internal::ExpandedBytes expanded_;  // of the last batch
  PointArray batch_;
  PointArray sums_;
  internal::WeightedAdder weighted_;
  const MultisetSettings& settings_;
  internal::ElementQueue queue_;
};

MultisetWorkspace::MultisetWorkspace(const MultisetSum& like) : settings_(like.settings_) {}

MultisetWorkspace::MultisetWorkspace(MultisetWorkspace&& other) noexcept = default;
MultisetWorkspace& MultisetWorkspace::operator=(MultisetWorkspace&& other) noexcept = default;
MultisetWorkspace::~MultisetWorkspace() = default;

inline MultisetWorkspace::Buffers& MultisetWorkspace::buffers() {
  if (buffers_ == nullptr) [[unlikely]] {
    buffers_ = std::make_unique<Buffers>(*settings_);
  }
  return *buffers_;
}

void MultisetWorkspace::Add(std::string_view element, int64_t multiplicity) {
  buffers().Add(element, Weight::Of(multiplicity));
}

void MultisetWorkspace::Remove(std::string_view element, int64_t multiplicity) {
  buffers().Add(element, -Weight::Of(multiplicity));
}

void MultisetWorkspace::AddAll(std::span<const std::string_view> elements) {
  if (!elements.empty()) buffers().AddAll(elements);
}

void MultisetWorkspace::FindFingerprints(std::span<const std::string_view> elements,
                                         Fingerprint* out) {
  buffers().FindFingerprints(elements, out, /*add=*/false);
}

void MultisetWorkspace::AddAll(std::span<const std::string_view> elements, Fingerprint* out) {
  buffers().FindFingerprints(elements, out, /*add=*/true);
}

void MultisetWorkspace::AddAll(std::span<const CountedFingerprint> elements) {
  buffers().AddFingerprints(elements);
}

void MultisetWorkspace::MoveInto(MultisetSum& sum) {
  CURVESUM_CHECK(sum.suite() == settings_->suite && sum.settings_->domain == settings_->domain);
  if (buffers_ != nullptr) buffers_->MoveInto(sum);
}

}  // namespace curvesum
