// Runs one job on two back ends, emulated ones included, and compares all that it gives. The second
// run also takes the other route where there are two: constant time against variable time, and one
// at a time against a batch.
//
// The first three bytes pick the job, the second back end, and the field or suite.

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/bench/each_field.h"
#include "curvesum/curve/multiply.h"
#include "curvesum/field/internal/dispatch.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/invert/invert.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "curvesum/tests/support/elements.h"

namespace curvesum::testing {
namespace {

using Results = std::vector<std::string>;

// `size` bytes, with zeros for those that the input lacks.
std::string TakeBytes(std::string_view& input, size_t size) {
  std::string bytes(input.substr(0, size));
  input.remove_prefix(bytes.size());
  bytes.resize(size);
  return bytes;
}

// The top lengths stand for those around a few chunks of BLAKE3.
std::string TakeMessage(std::string_view& input) {
  const size_t code = TakeByte(input);
  if (code < 240) return TakeBytes(input, code);
  std::string message = TakeBytes(input, 3);
  message.resize((code - 236) / 4 * 1024 + code % 4 - 1, message[0]);
  return message;
}

template <int M>
Results RunField(std::string_view input, bool other_route) {
  std::vector<FieldElement<M>> elements;
  while (!input.empty()) {
    std::string bytes = TakeBytes(input, (M + 7) / 8);
    bytes[0] &= (1 << M % 8) - 1;
    elements.push_back(*FieldElement<M>::FromBytes(bytes));
  }
  std::vector<FieldElement<M>> inverses = elements;
  InvertBatch<M>(inverses);
  Results results;
  for (size_t i = 0; i < elements.size(); ++i) {
    const FieldElement<M>& x = elements[i];
    CURVESUM_CHECK(inverses[i] == (other_route ? InvertVartime(x) : Invert(x)));
    for (const auto& y : {inverses[i], x * elements[0], x.Square(), x.SquareRoot(), x.HalfTrace()})
      results.push_back(y.ToBytes());
    results.emplace_back(x.Trace() ? "1" : "0");
  }
  return results;
}

Results RunMultiset(Suite suite, std::string_view input, bool other_route) {
  Multiset set = *Multiset::Create(suite, {.constant_time = other_route});
  Results results;
  size_t copies_left = 2100;  // two batches and a part
  while (!input.empty()) {
    const int action = TakeByte(input) % 6;
    const std::string element = TakeMessage(input);
    if (action == 0) set.Add(element);
    if (action == 1) set.Remove(element);
    if (action == 2) {
      uint64_t multiplicity = 0;
      for (int i = 0; i < 8; ++i) multiplicity = multiplicity << 8 | TakeByte(input);
      set.Add(element, static_cast<int64_t>(multiplicity));
    }
    if (action == 3) {
      const size_t copies = std::min<size_t>(copies_left, TakeByte(input) * 4 + 1);
      copies_left -= copies;
      if (other_route) {
        set.Add(element, static_cast<int64_t>(copies));
      } else {
        set.AddAll(std::vector<std::string_view>(copies, element));
      }
    }
    if (action == 4) results.push_back(set.digest().bytes());
    if (action == 5) CURVESUM_CHECK(set.Merge(set.digest()).ok());
  }
  results.push_back(set.digest().bytes());
  return results;
}

Results RunHasher(Suite suite, std::string_view input, bool other_route) {
  const CurveHasher hasher = *CurveHasher::Create(suite, "fuzz");
  std::vector<std::string> messages;
  while (!input.empty() && messages.size() < 40) messages.push_back(TakeMessage(input));
  const PointBatch hashed = hasher.HashToCurveBatch(Views(messages));
  const PointBatch encoded = hasher.EncodeToCurveBatch(Views(messages));
  Results results;
  for (size_t i = 0; i < messages.size(); ++i) {
    results.emplace_back(hashed.bytes(i));
    results.emplace_back(encoded.bytes(i));
  }
  if (!other_route && !messages.empty()) {
    CURVESUM_CHECK(hasher.HashToCurve(messages.back()) == hashed[messages.size() - 1]);
    CURVESUM_CHECK(hasher.EncodeToCurve(messages.back()) == encoded[messages.size() - 1]);
  }
  return results;
}

Results RunMultiply(Suite suite, std::string_view input, bool other_route) {
  const Curve curve = suite.curve();
  const std::string k = TakeBytes(input, TakeByte(input));
  const std::string_view l = input.substr(0, kMaxScalarBytes);
  const Point p = *(other_route ? MultiplyGeneratorVartime : MultiplyGenerator)(curve, k);
  const Point q = *(other_route ? MultiplyVartime : Multiply)(p, l);
  const Point sum =
      *(other_route ? MultiplyDoubleVartime(k, Point::Generator(curve), l, p) : p.Add(q));
  return {p.Encode(), q.Encode(), sum.Encode()};
}

Results Run(int job, uint8_t subject, std::string_view input, bool other_route) {
  if (job > 0) {
    static const std::vector<Suite> suites = Suite::All();
    const Suite suite = suites[subject % suites.size()];
    if (MayNameMissingCurve(suite.name())) return {};
    const auto run = job == 1 ? RunMultiset : job == 2 ? RunHasher : RunMultiply;
    return run(suite, input, other_route);
  }
  const int m = internal::kFields[subject % internal::kFieldCount].m;
  Results results;
  bench::ForEachField([&](auto degree) {
    if (degree == m && HasField(internal::ActiveBackendOrDie(), m))
      results = RunField<degree>(input, other_route);
  });
  return results;
}

}  // namespace

void Fuzz(std::string_view input) {
  static const std::vector<internal::Backend> backends = internal::SupportedBackends();
  const int job = TakeByte(input) % 4;
  const internal::Backend other = backends[TakeByte(input) % backends.size()];
  const uint8_t subject = TakeByte(input);
  Results results;
  {
    const internal::ScopedBackend scoped(other);
    results = Run(job, subject, input, /*other_route=*/true);
  }
  // No results: the other back end lacks the field in this build.
  if (!results.empty()) CURVESUM_CHECK(results == Run(job, subject, input, /*other_route=*/false));
}

}  // namespace curvesum::testing
