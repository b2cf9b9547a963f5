#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/proto/curvesum.pb.h"
#include "curvesum/service/handlers/parsing_handler.h"
#include "curvesum/service/handlers/request_fields.h"
#include "curvesum/service/handlers/shared_sum.h"

namespace curvesum::service {
namespace {

using Request = v1::HashMultisetRequest;

class MultisetHandler final : public ParsingHandler<Request, &Limits::elements> {
 public:
  using ParsingHandler::ParsingHandler;

  absl::StatusOr<WorkSize> PlanParsed() override {
    if (absl::Status status = sum_ ? CheckSameSettings() : Begin(); !status.ok()) return status;
    CURVESUM_RETURN_IF_ERROR(CountRequest());
    uint64_t bits = 0;
    int most_bits = 1;
    for (const int64_t multiplicity : request().multiplicities()) {
      const auto value = static_cast<uint64_t>(multiplicity);
      const int width = std::bit_width(multiplicity < 0 ? 0 - value : value);
      bits += width;
      most_bits = std::max(most_bits, width);
    }
    CURVESUM_ASSIGN_OR_RETURN(add_, ElementSlices::Of(elements(Request::kAddFieldNumber), "add",
                                                      ElementsPerSlice(suite_, most_bits)));
    CURVESUM_ASSIGN_OR_RETURN(remove_, ElementSlices::Of(elements(Request::kRemoveFieldNumber),
                                                         "remove", ElementsPerSlice(suite_, 1)));
    const size_t multiplicities = request().multiplicities_size();
    if (multiplicities != 0 && multiplicities != add_.count()) {
      return BadField("multiplicities", absl::StrCat("there are ", multiplicities, " for the ",
                                                     add_.count(), " elements of add"));
    }
    const WorkSize work = {add_.slices() + remove_.slices(), add_.count() + remove_.count(),
                           add_.bytes() + remove_.bytes(),
                           IsSlight(suite_, add_.count() + remove_.count() + bits)};
    absl::Status status = limits().elements.Check(work.elements, "elements");
    status.Update(limits().multiplicity_bits.Check(bits, "bits in multiplicities"));
    if (!status.ok()) return status;
    elements_ += work.elements;
    return work;
  }

  void RunSlice(size_t slice) override {
    sum_->WithWorkspace([&](MultisetWorkspace& workspace) {
      if (slice >= add_.slices()) {
        for (const std::string_view element : remove_.Views(slice - add_.slices()))
          workspace.Remove(element);
      } else if (request().multiplicities().empty()) {
        workspace.AddAll(add_.Views(slice));
      } else {
        const int64_t* multiplicity = request().multiplicities().data() + add_.FirstOf(slice);
        for (const std::string_view element : add_.Views(slice))
          workspace.Add(element, *multiplicity++);
      }
    });
  }

  absl::StatusOr<std::string> Conclude() override {
    FreeRequest();
    sum_->Settle();
    return "";
  }

  absl::StatusOr<std::string> Total() override {
    if (expected_requests_ > requests_) return WrongCount("the stream ended after ");
    if (!sum_) sum_.emplace(MultisetSum::Create(Suite()).value());
    v1::HashMultisetResponse response;
    response.set_digest(sum_->digest().ToString());
    response.set_requests(requests_);
    response.set_elements(elements_);
    return response.SerializeAsString();
  }

 private:
  absl::Status WrongCount(std::string_view what) const {
    return BadField("expected_requests",
                    absl::StrCat("it is ", expected_requests_, ", but ", what, requests_));
  }

  absl::Status CountRequest() {
    ++requests_;
    const uint64_t stated = request().expected_requests();
    if (stated != 0 && expected_requests_ != 0 && stated != expected_requests_)
      return BadField("expected_requests", "it contradicts an earlier request of the stream");
    expected_requests_ = std::max(expected_requests_, stated);
    if (expected_requests_ == 0 || requests_ <= expected_requests_) return absl::OkStatus();
    return WrongCount("the stream has at least ");
  }

  absl::StatusOr<std::optional<Digest>> ReadBase() const {
    if (request().base_digest().empty()) return std::nullopt;
    absl::StatusOr<Digest> base = Digest::Parse(request().base_digest());
    if (!base.ok()) return BadField("base_digest", base.status().message());
    return *std::move(base);
  }

  absl::Status Begin() {
    CURVESUM_ASSIGN_OR_RETURN(suite_, ReadSuite(request().suite()));
    CURVESUM_ASSIGN_OR_RETURN(base_, ReadBase());
    absl::StatusOr<MultisetSum> sum = MultisetSum::Create(suite_, {.domain = request().domain()});
    if (!sum.ok()) return BadField("domain", sum.status().message());
    domain_ = request().domain();
    const absl::Status status = base_ ? sum->Merge(*base_) : absl::OkStatus();
    sum_.emplace(*sum);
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

  // Set by the first request, and the same for the rest of the call.
  Suite suite_;
  std::string domain_;
  std::optional<Digest> base_;

  uint64_t expected_requests_ = 0;
  uint64_t requests_ = 0;
  uint64_t elements_ = 0;
  std::optional<SharedSum> sum_;
  ElementSlices add_;
  ElementSlices remove_;
};

}  // namespace

std::unique_ptr<Handler> NewMultisetHandler(const ServerState& server) {
  return std::make_unique<MultisetHandler>(server);
}

}  // namespace curvesum::service
