#include <algorithm>
#include <bit>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/bazel/version.h"
#include "curvesum/field/backend.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/proto/curvesum.pb.h"
#include "curvesum/service/handler.h"
#include "curvesum/service/request_fields.h"

// Sets `variable` from a StatusOr, or returns its error.
#define CURVESUM_ASSIGN_OR_RETURN(variable, expression) \
  do {                                                  \
    auto result = (expression);                         \
    if (!result.ok()) return result.status();           \
    (variable) = *std::move(result);                    \
  } while (false)

namespace curvesum::service {
namespace {

template <class Request, Limit Limits::* kCountLimit>
class HandlerOf : public Handler {
 public:
  explicit HandlerOf(const Limits& limits) : limits_(limits) {}

  google::protobuf::Message& NewRequest() final { return request_.emplace(); }
  const Limit& count_limit() const final { return limits_.*kCountLimit; }

 protected:
  const Limits& limits() const { return limits_; }
  const Request& request() const { return *request_; }
  void FreeRequest() { request_.reset(); }

 private:
  const Limits& limits_;
  std::optional<Request> request_;
};

// A digest that slices add to, from any thread.
class SharedSum {
 public:
  explicit SharedSum(Multiset empty) : empty_(std::move(empty)), sum_(empty_) {}

  Digest digest() const { return sum_.digest(); }

  absl::Status Add(const Digest& part) {
    const std::scoped_lock lock(mutex_);
    return sum_.Merge(part);
  }

  // Lets `update` change a multiset that no other thread has. These are kept for later slices, as
  // settling one costs as much as a few hundred elements.
  template <class Update>
  void WithPart(Update update) {
    std::unique_lock lock(mutex_);
    if (parts_.empty()) parts_.push_back(empty_);
    Multiset part = std::move(parts_.back());
    parts_.pop_back();
    lock.unlock();
    update(part);
    lock.lock();
    parts_.push_back(std::move(part));
  }

  // Adds in the parts and frees them. Requires that no slice is running.
  absl::Status Settle() {
    absl::Status status;
    for (const Multiset& part : std::exchange(parts_, {})) status.Update(Add(part.digest()));
    return status;
  }

 private:
  const Multiset empty_;
  std::mutex mutex_;
  Multiset sum_;
  std::vector<Multiset> parts_;
};

template <class Response>
absl::StatusOr<std::string> DigestResponse(SharedSum& sum) {
  if (absl::Status status = sum.Settle(); !status.ok()) return status;
  Response response;
  response.set_digest(sum.digest().ToString());
  return response.SerializeAsString();
}

class HashToCurveHandler final : public HandlerOf<v1::HashToCurveRequest, &Limits::messages> {
 public:
  using HandlerOf::HandlerOf;

  absl::StatusOr<Work> Plan() override {
    Suite suite;
    CURVESUM_ASSIGN_OR_RETURN(suite, ReadSuite(request().suite()));
    hasher_ = CurveHasher::Create(suite, request().dst());
    if (!hasher_.ok()) return BadField("dst", hasher_.status().message());
    CURVESUM_ASSIGN_OR_RETURN(
        messages_, ElementSlices::Of(request().messages(), "messages", ElementsPerSlice(suite, 3)));
    if (absl::Status status = limits().messages.Check(messages_.count(), "messages"); !status.ok())
      return status;
    pieces_.resize(messages_.slices());
    return Work{messages_.slices(), messages_.count(), messages_.bytes(),
                messages_.count() * (2 + kMostPointBytes)};
  }

  // Serialized messages merge by concatenation, so each slice writes its own `points` fields. That
  // saves an allocation for each point, which would cost a third as much as hashing it.
  void RunSlice(size_t slice) override {
    const std::vector<std::string_view> views = messages_.Views(slice);
    const PointBatch points = request().nonuniform() ? hasher_->EncodeToCurveBatch(views)
                                                     : hasher_->HashToCurveBatch(views);
    std::string& out = pieces_[slice];
    out.resize(points.size() * (2 + kMostPointBytes));
    char* next = out.data();
    for (size_t i = 0; i < points.size(); ++i) {
      const std::string_view point = points.bytes(i);
      *next++ = kPointsTag;
      *next++ = static_cast<char>(point.size());
      next = std::ranges::copy(point, next).out;
    }
    out.resize(next - out.data());
  }

  absl::StatusOr<std::string> Conclude() override {
    FreeRequest();
    return absl::StrJoin(std::exchange(pieces_, {}), "");
  }

 private:
  // Short enough for a length of one byte.
  static constexpr size_t kMostPointBytes = 73;
  static constexpr char kPointsTag = v1::HashToCurveResponse::kPointsFieldNumber << 3 | 2;

  absl::StatusOr<CurveHasher> hasher_;
  ElementSlices messages_;
  std::vector<std::string> pieces_;
};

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

class MergeHandler final : public HandlerOf<v1::MergeDigestsRequest, &Limits::digests> {
 public:
  using HandlerOf::HandlerOf;

  absl::StatusOr<Work> Plan() override {
    if (count() == 0) return BadField("add", "there is no digest to merge");
    if (absl::Status status = limits().digests.Check(count(), "digests"); !status.ok())
      return status;
    const absl::StatusOr<Digest> first = Digest::Parse(TextOf(0));
    if (!first.ok()) return BadField(NameOf(0), first.status().message());
    sum_.emplace(Multiset::Create(first->suite()).value());
    errors_.resize((count() + kPerSlice - 1) / kPerSlice);
    return Work{.slices = errors_.size(), .elements = static_cast<uint64_t>(count())};
  }

  void RunSlice(size_t slice) override {
    const int first = static_cast<int>(slice) * kPerSlice;
    sum_->WithPart([&](Multiset& part) {
      for (int i = first; i < std::min(count(), first + kPerSlice); ++i) {
        const absl::StatusOr<Digest> digest = Digest::Parse(TextOf(i));
        const absl::Status status = !digest.ok() ? digest.status()
                                    : IsAdded(i) ? part.Merge(*digest)
                                                 : part.Subtract(*digest);
        if (!status.ok()) errors_[slice].Update(BadField(NameOf(i), status.message()));
      }
    });
  }

  absl::StatusOr<std::string> Conclude() override {
    FreeRequest();
    for (const absl::Status& error : errors_) {
      if (!error.ok()) return error;
    }
    return DigestResponse<v1::MergeDigestsResponse>(*sum_);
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

class InfoHandler final : public HandlerOf<v1::GetServerInfoRequest, &Limits::digests> {
 public:
  using HandlerOf::HandlerOf;

  absl::StatusOr<Work> Plan() override { return Work{}; }
  void RunSlice(size_t /*slice*/) override {}

  absl::StatusOr<std::string> Conclude() override {
    v1::GetServerInfoResponse info;
    info.set_version(kVersion);
    info.set_backend(BackendName().value());
    for (const Suite suite : Suite::All()) {
      v1::GetServerInfoResponse::Suite& row = *info.add_suites();
      row.set_name(suite.name());
      row.set_security_bits(suite.security_bits());
    }
    v1::GetServerInfoResponse::Limits& out = *info.mutable_limits();
    out.set_max_request_bytes(limits().request_bytes.value);
    out.set_max_messages(limits().messages.value);
    out.set_max_elements(limits().elements.value);
    out.set_max_multiplicity_bits(limits().multiplicity_bits.value);
    out.set_max_digests(limits().digests.value);
    return info.SerializeAsString();
  }
};

}  // namespace

std::unique_ptr<Handler> NewHashToCurveHandler(const Limits& limits) {
  return std::make_unique<HashToCurveHandler>(limits);
}
std::unique_ptr<Handler> NewMultisetHandler(const Limits& limits) {
  return std::make_unique<MultisetHandler>(limits);
}
std::unique_ptr<Handler> NewMergeHandler(const Limits& limits) {
  return std::make_unique<MergeHandler>(limits);
}
std::unique_ptr<Handler> NewInfoHandler(const Limits& limits) {
  return std::make_unique<InfoHandler>(limits);
}

}  // namespace curvesum::service
