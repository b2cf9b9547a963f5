// The same job, to hash an element of 32 bytes to a group and add it, in other libraries.

#include <openssl/sha.h>
#include <sodium.h>

#include <array>

#include "curvesum/bench/curve/openssl_curve.h"
#include "curvesum/bench/support.h"

namespace curvesum::bench {
namespace {

template <class Add>
void TimeEach(benchmark::State& state, Add add) {
  const Messages elements(64, 32, 32);
  for (auto _ : state) {
    for (const std::string_view element : elements.views()) {
      add(reinterpret_cast<const uint8_t*>(element.data()), element.size());
    }
  }
  PerItem(state, elements.views().size());
}

void Ristretto255(benchmark::State& state) {
  CURVESUM_CHECK(sodium_init() >= 0);
  std::array<uint8_t, crypto_core_ristretto255_BYTES> sum = {};
  TimeEach(state, [&](const uint8_t* element, size_t size) {
    std::array<uint8_t, crypto_core_ristretto255_HASHBYTES> hash = {};
    std::array<uint8_t, crypto_core_ristretto255_BYTES> point = {};
    crypto_hash_sha512(hash.data(), element, size);
    crypto_core_ristretto255_from_hash(point.data(), hash.data());
    CURVESUM_CHECK(crypto_core_ristretto255_add(sum.data(), sum.data(), point.data()) == 0);
  });
}
BENCHMARK(Ristretto255);

// OpenSSL has no hash-to-curve, so this hashes again until the result is the x of a point.
void OpenSslP256(benchmark::State& state) {
  const OpenSslCurve curve("prime256v1");
  OpenSslCurve::Point sum = curve.Generator();
  TimeEach(state, [&](const uint8_t* element, size_t size) {
    std::array<uint8_t, 1 + SHA256_DIGEST_LENGTH> compressed = {2};
    for (SHA256(element, size, &compressed[1]);; SHA256(&compressed[1], size, &compressed[1])) {
      const auto point =
          curve.TryDecode({reinterpret_cast<const char*>(compressed.data()), compressed.size()});
      if (point == nullptr) continue;
      sum = curve.Add(sum, point);
      return;
    }
  });
}
BENCHMARK(OpenSslP256);

}  // namespace
}  // namespace curvesum::bench
