// C++ values in the forms of curvesum.h, and back.

#ifndef CURVESUM_TESTS_CAPI_SUPPORT_H_
#define CURVESUM_TESTS_CAPI_SUPPORT_H_

#include <string>
#include <string_view>
#include <vector>

#include "curvesum.h"

namespace curvesum::testing {

inline curvesum_bytes CBytes(std::string_view bytes) { return {bytes.data(), bytes.size()}; }

inline std::string_view ViewOf(curvesum_bytes bytes) {
  return {static_cast<const char*>(bytes.data), bytes.size};
}

class CBatch {
 public:
  CBatch(std::initializer_list<std::string> strings) : CBatch(std::vector(strings)) {}
  explicit CBatch(const std::vector<std::string>& strings) {
    for (const std::string& text : strings) {
      data_ += text;
      sizes_.push_back(text.size());
    }
  }

  operator curvesum_batch() const { return {data_.data(), sizes_.data(), sizes_.size()}; }

 private:
  std::string data_;
  std::vector<size_t> sizes_;
};

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_CAPI_SUPPORT_H_
