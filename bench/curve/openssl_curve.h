#ifndef CURVESUM_BENCH_CURVE_OPENSSL_CURVE_H_
#define CURVESUM_BENCH_CURVE_OPENSSL_CURVE_H_

#include <openssl/bn.h>
#include <openssl/ec.h>
#include <openssl/objects.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "curvesum/field/internal/check.h"

namespace curvesum::bench {

// A SEC curve in OpenSSL, as a peer and as a second opinion.
class OpenSslCurve {
 public:
  using Number = std::unique_ptr<BIGNUM, decltype(&BN_free)>;
  using Point = std::unique_ptr<EC_POINT, decltype(&EC_POINT_free)>;

  explicit OpenSslCurve(std::string_view name)
      : group_(EC_GROUP_new_by_curve_name(OBJ_sn2nid(std::string(name).c_str())), EC_GROUP_free) {
    CURVESUM_CHECK(group_ != nullptr);
  }

  static Number NumberOf(std::string_view bytes) {
    return {BN_bin2bn(Data(bytes), static_cast<int>(bytes.size()), nullptr), BN_free};
  }

  Point Generator() const {
    return {EC_POINT_dup(EC_GROUP_get0_generator(group_.get()), group_.get()), EC_POINT_free};
  }

  // Null unless OpenSSL accepts the bytes, as it does those of any point of the curve.
  Point TryDecode(std::string_view bytes) const {
    Point p = NewPoint();
    if (EC_POINT_oct2point(group_.get(), p.get(), Data(bytes), bytes.size(), context_.get()) != 1)
      p.reset();
    return p;
  }

  Point Decode(std::string_view bytes) const {
    Point p = TryDecode(bytes);
    CURVESUM_CHECK(p != nullptr);
    return p;
  }

  bool IsIdentity(const Point& p) const {
    return EC_POINT_is_at_infinity(group_.get(), p.get()) == 1;
  }

  std::string Encode(const Point& p, point_conversion_form_t form) const {
    uint8_t bytes[256];
    const size_t size =
        EC_POINT_point2oct(group_.get(), p.get(), form, bytes, sizeof bytes, context_.get());
    return {bytes, bytes + size};
  }

  Point Add(const Point& p, const Point& q) const {
    Point sum = NewPoint();
    CURVESUM_CHECK(EC_POINT_add(group_.get(), sum.get(), p.get(), q.get(), context_.get()) == 1);
    return sum;
  }

  Point Multiply(const Point& p, const Number& k) const {
    Point product = NewPoint();
    CURVESUM_CHECK(
        EC_POINT_mul(group_.get(), product.get(), nullptr, p.get(), k.get(), context_.get()) == 1);
    return product;
  }

 private:
  static const uint8_t* Data(std::string_view bytes) {
    return reinterpret_cast<const uint8_t*>(bytes.data());
  }
  Point NewPoint() const { return {EC_POINT_new(group_.get()), EC_POINT_free}; }

  std::unique_ptr<EC_GROUP, decltype(&EC_GROUP_free)> group_;
  std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> context_{BN_CTX_new(), BN_CTX_free};
};

}  // namespace curvesum::bench

#endif  // CURVESUM_BENCH_CURVE_OPENSSL_CURVE_H_
