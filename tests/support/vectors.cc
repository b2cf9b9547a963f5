#include "curvesum/tests/support/vectors.h"

#include <cstdlib>
#include <fstream>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "curvesum/field/internal/check.h"

namespace curvesum::testing {
namespace {

nlohmann::json Read(std::string_view folder, std::string_view name) {
  const std::string path = absl::StrCat(folder, "/", name);
  std::ifstream file(path);
  nlohmann::json json = nlohmann::json::parse(file, nullptr, /*allow_exceptions=*/false);
  if (json.is_discarded()) internal::Die(absl::StrCat("cannot read ", path).c_str());
  return json;
}

}  // namespace

nlohmann::json Vectors(std::string_view name) { return Read("tests/vectors", name); }

nlohmann::json PublicVectors(std::string_view name) {
  const char* folder = std::getenv("CURVESUM_PUBLIC_VECTORS");
  if (folder == nullptr) internal::Die("pass --test_env=CURVESUM_PUBLIC_VECTORS=/absolute/folder");
  return Read(folder, name);
}

std::string Text(const nlohmann::json& string) { return string.get<std::string>(); }

std::string Unhex(const std::string& hex) {
  std::string bytes;
  CURVESUM_CHECK(absl::HexStringToBytes(hex, &bytes));
  return bytes;
}

std::string Hex(std::string_view bytes) { return absl::BytesToHexString(bytes); }

std::string CountingMessage(size_t length) {
  std::string message(length, '\0');
  for (size_t i = 0; i < length; ++i) message[i] = static_cast<char>(i % 251);
  return message;
}

}  // namespace curvesum::testing
