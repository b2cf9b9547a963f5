#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/proto/curvesum.pb.h"
#include "curvesum/service/handler_of.h"
#include "curvesum/service/request_fields.h"
#include "curvesum/service/shared_sum.h"

namespace curvesum::service {
namespace {

class MultisetHandler final : public HandlerOf<v1::HashMultisetRequest, &Limits::elements> {
 public:
  using HandlerOf::HandlerOf;

  absl::StatusOr<Work> Plan() override {
    if (absl::Status status = sum_ ? CheckSameSettings() : Begin(); !status.ok()) return status;
    uint64_t bits = 0;
    int most_bits = 1;
    for (const int64_t multiplicity : request().multiplicities()) {
      const auto value = static_cast<uint64_t>(multiplicity);
      const int width = std::bit_width(multiplicity < 0 ? 0 - value : value);
      bits += width;
      most_bits = std::max(most_bits, width);
    }
    CURVESUM_ASSIGN_OR_RETURN(
        add_, ElementSlices::Of(request().add(), "add", ElementsPerSlice(suite_, most_bits)));
    CURVESUM_ASSIGN_OR_RETURN(
        remove_, ElementSlices::Of(request().remove(), "remove", ElementsPerSlice(suite_, 1)));
    const size_t multiplicities = request().multiplicities_size();
    if (multiplicities != 0 && multiplicities != add_.count()) {
      return BadField("multiplicities", absl::StrCat("there are ", multiplicities, " for the ",
                                                     add_.count(), " elements of add"));
    }
    const Work work = {add_.slices() + remove_.slices(), add_.count() + remove_.count(),
                       add_.bytes() + remove_.bytes()};
    absl::Status status = limits().elements.Check(work.elements, "elements");
    status.Update(limits().multiplicity_bits.Check(bits, "bits in multiplicities"));
    if (!status.ok()) return status;
    return work;
  }

  void RunSlice(size_t slice) override {
    sum_->WithPart([&](Multiset& part) {
      if (slice >= add_.slices()) {
        for (const std::string_view element : remove_.Views(slice - add_.slices()))
          part.Remove(element);
      } else if (request().multiplicities().empty()) {
        part.AddAll(add_.Views(slice));
      } else {
        const int64_t* multiplicity = request().multiplicities().data() + add_.FirstOf(slice);
        for (const std::string_view element : add_.Views(slice)) part.Add(element, *multiplicity++);
      }
    });
  }

  absl::StatusOr<std::string> Conclude() override {
    FreeRequest();
    return DigestResponse<v1::HashMultisetResponse>(*sum_);
  }

 private:
  absl::StatusOr<std::optional<Digest>> ReadBase() const {
    if (request().base_digest().empty()) return std::nullopt;
    absl::StatusOr<Digest> base = Digest::Parse(request().base_digest());
    if (!base.ok()) return BadField("base_digest", base.status().message());
    return *std::move(base);
  }

  absl::Status Begin() {
    CURVESUM_ASSIGN_OR_RETURN(suite_, ReadSuite(request().suite()));
    CURVESUM_ASSIGN_OR_RETURN(base_, ReadBase());
    absl::StatusOr<Multiset> empty = Multiset::Create(suite_, {.domain = request().domain()});
    if (!empty.ok()) return BadField("domain", empty.status().message());
    domain_ = request().domain();
    sum_.emplace(*std::move(empty));
    const absl::Status status = base_ ? sum_->Add(*base_) : absl::OkStatus();
    return status.ok() ? status : BadField("base_digest", status.message());
  }

  absl::Status CheckSameSettings() const {
    Suite suite;
    std::optional<Digest> base;
    CURVESUM_ASSIGN_OR_RETURN(suite, ReadSuite(request().suite()));
    CURVESUM_ASSIGN_OR_RETURN(base, ReadBase());
    constexpr std::string_view kWhy = "it contradicts the first request of the stream";
    if (!request().suite().empty() && suite != suite_) return BadField("suite", kWhy);
    if (!request().domain().empty() && request().domain() != domain_)
      return BadField("domain", kWhy);
    if (base && base != base_) return BadField("base_digest", kWhy);
    return absl::OkStatus();
  }

  // What the first request fixed.
  Suite suite_;
  std::string domain_;
  std::optional<Digest> base_;

  std::optional<SharedSum> sum_;
  ElementSlices add_;
  ElementSlices remove_;
};

}  // namespace

std::unique_ptr<Handler> NewMultisetHandler(const Limits& limits) {
  return std::make_unique<MultisetHandler>(limits);
}

}  // namespace curvesum::service
