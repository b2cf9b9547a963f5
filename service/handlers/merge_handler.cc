#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/proto/curvesum.pb.h"
#include "curvesum/service/handlers/parsing_handler.h"
#include "curvesum/service/handlers/request_fields.h"
#include "curvesum/service/handlers/shared_sum.h"

namespace curvesum::service {
namespace {

class MergeHandler final : public ParsingHandler<v1::MergeDigestsRequest, &Limits::digests> {
 public:
  using ParsingHandler::ParsingHandler;

  absl::StatusOr<WorkSize> PlanParsed() override {
    if (count() == 0) return BadField("add", "there is no digest to merge");
    if (absl::Status status = limits().digests.Check(count(), "digests"); !status.ok())
      return status;
    const absl::StatusOr<Digest> first = Digest::Parse(TextOf(0));
    if (!first.ok()) return BadField(NameOf(0), first.status().message());
    sum_.emplace(MultisetSum::Create(first->suite()).value());
    errors_.resize((count() + kPerSlice - 1) / kPerSlice);
    return WorkSize{.slices = errors_.size(),
                    .elements = static_cast<uint64_t>(count()),
                    .is_slight = IsSlight(first->suite(), count())};
  }

  void RunSlice(size_t slice) override {
    const int first = static_cast<int>(slice) * kPerSlice;
    MultisetSum part = sum_->Empty();
    for (int i = first; i < std::min(count(), first + kPerSlice); ++i) {
      const absl::StatusOr<Digest> digest = Digest::Parse(TextOf(i));
      const absl::Status status = !digest.ok() ? digest.status()
                                  : IsAdded(i) ? part.Merge(*digest)
                                               : part.Subtract(*digest);
      if (!status.ok()) errors_[slice].Update(BadField(NameOf(i), status.message()));
    }
    errors_[slice].Update(sum_->Merge(part));
  }

  absl::StatusOr<std::string> Conclude() override {
    FreeRequest();
    for (const absl::Status& error : errors_) {
      if (!error.ok()) return error;
    }
    v1::MergeDigestsResponse response;
    response.set_digest(sum_->digest().ToString());
    return response.SerializeAsString();
  }

 private:
  static constexpr int kPerSlice = 32;

  // Digests are numbered through `add` and on through `subtract`.
  int count() const { return request().add_size() + request().subtract_size(); }
  bool IsAdded(int i) const { return i < request().add_size(); }
  const std::string& TextOf(int i) const {
    return IsAdded(i) ? request().add(i) : request().subtract(i - request().add_size());
  }
  std::string NameOf(int i) const {
    return IsAdded(i) ? absl::StrCat("add[", i, "]")
                      : absl::StrCat("subtract[", i - request().add_size(), "]");
  }

  std::optional<SharedSum> sum_;
  std::vector<absl::Status> errors_;  // the first of each slice
};

}  // namespace

std::unique_ptr<Handler> NewMergeHandler(const ServerState& server) {
  return std::make_unique<MergeHandler>(server);
}

}  // namespace curvesum::service
