#ifndef CURVESUM_TESTS_VERIFY_DIFF_SUPPORT_H_
#define CURVESUM_TESTS_VERIFY_DIFF_SUPPORT_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/verify/diff/diff.h"
#include "curvesum/verify/sides/remote/link.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::testing {

// Rows of the columns a and b, each with how many times it is there.
using Rows = std::vector<std::pair<std::string, uint64_t>>;
std::string Row(uint64_t a, uint64_t b);

// A source that gives readings[i] at its reading number i, and the last at any later one.
std::unique_ptr<input::Source> SourceOf(std::vector<Rows> readings);
std::shared_ptr<input::Dataset> DatasetOf(std::vector<Rows> readings);
verify::Side SideOf(std::vector<Rows> readings);

absl::StatusOr<std::vector<verify::DiffResult>> DiffOf(std::array<verify::Operand, 2> operands,
                                                       const verify::DiffOptions& options,
                                                       Control& control,
                                                       verify::DiffListener& listener);

// Takes what it is sent, and has `script` to say.
class ScriptedLink final : public verify::Link {
 public:
  explicit ScriptedLink(std::string_view script) : script_(script) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    const size_t size = script_.copy(out.data(), out.size());
    script_.remove_prefix(size);
    return size;
  }
  absl::Status Write(std::string_view /*bytes*/) override { return absl::OkStatus(); }
  absl::Status WhyGone(bool /*greeted*/) override { return absl::UnavailableError("gone"); }

 private:
  std::string_view script_;
};

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_VERIFY_DIFF_SUPPORT_H_
