#ifndef CURVESUM_BENCH_INVERT_OPENSSL_FIELD_H_
#define CURVESUM_BENCH_INVERT_OPENSSL_FIELD_H_

#include <openssl/bn.h>

#include <cstdint>
#include <memory>

#include "curvesum/field/internal/check.h"
#include "curvesum/field/internal/fields.h"

namespace curvesum::bench {

// GF(2^m) in OpenSSL, as a peer and as a second opinion.
class OpenSslField {
 public:
  using Number = std::unique_ptr<BIGNUM, decltype(&BN_free)>;

  explicit OpenSslField(int m) {
    const internal::FieldSpec& field = internal::kFields[internal::FieldIndex(m)];
    BN_set_bit(modulus_.get(), m);
    for (int t = 0; t < field.terms; ++t) BN_set_bit(modulus_.get(), field.tail[t]);
  }

  static Number NumberOf(const internal::Words& value) {
    return {BN_lebin2bn(reinterpret_cast<const uint8_t*>(value.word), sizeof value, nullptr),
            BN_free};
  }

  // Requires that x is not zero.
  void Invert(const BIGNUM* x, BIGNUM* inverse) {
    CURVESUM_CHECK(BN_GF2m_mod_inv(inverse, x, modulus_.get(), context_.get()) == 1);
  }

  // Zero for zero, as the specification has it.
  internal::Words Invert(internal::Words value) {
    if (value == internal::Words{}) return value;
    const Number inverse(BN_new(), BN_free);
    Invert(NumberOf(value).get(), inverse.get());
    BN_bn2lebinpad(inverse.get(), reinterpret_cast<uint8_t*>(value.word), sizeof value);
    return value;
  }

 private:
  Number modulus_{BN_new(), BN_free};
  std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> context_{BN_CTX_new(), BN_CTX_free};
};

}  // namespace curvesum::bench

#endif  // CURVESUM_BENCH_INVERT_OPENSSL_FIELD_H_
