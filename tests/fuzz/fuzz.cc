#include "curvesum/tests/fuzz/fuzz.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "curvesum/field/internal/dispatch.h"
#include "curvesum/field/internal/fields.h"

namespace curvesum::testing {

uint8_t TakeByte(std::string_view& input) {
  if (input.empty()) return 0;
  const auto byte = static_cast<uint8_t>(input.front());
  input.remove_prefix(1);
  return byte;
}

// A SEC curve's names all have the degree of its field after "sect", "K-" or "B-".
bool MayNameMissingCurve(std::string_view text) {
  return std::ranges::any_of(internal::kFields, [&](const internal::FieldSpec& field) {
    if (HasField(internal::ActiveBackendOrDie(), field.m)) return false;
    return std::ranges::any_of(std::string_view("tT-"), [&](char before) {
      return text.find(before + std::to_string(field.m)) != std::string_view::npos;
    });
  });
}

}  // namespace curvesum::testing

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  curvesum::testing::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
