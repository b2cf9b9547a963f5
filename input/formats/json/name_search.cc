#include "curvesum/input/formats/json/name_search.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "curvesum/base/text_vector.h"
#include "curvesum/field/byte_search.h"
#include "curvesum/input/text/byte_mask.h"

namespace curvesum::input {
namespace {

// The names that have been seen, as they are written: from the opening quote up to the colon.
class WrittenNames {
 public:
  // Adds the name with which `text` ends. Returns false only if it was there already.
  bool Add(std::string_view text) {
    // Most names follow the one that they followed last time.
    const size_t expected = names_[last_].next;
    const std::string_view name = names_[expected].text;
    if (expected != 0 && text.size() > name.size()) {
      const size_t start = text.size() - name.size();
      if (SameText(text.substr(start), name) && text[start - 1] != '\\') {
        last_ = expected;
        return false;
      }
    }
    // A malformed text could make each search go back to its start. A long name counts as new.
    text.remove_prefix(text.size() - std::min<size_t>(text.size(), 256));
    const size_t start = text.substr(0, text.rfind('"')).rfind('"');
    if (start == std::string_view::npos || start == 0 || text[start - 1] == '\\') return true;
    const auto [place, added] = places_.try_emplace(text.substr(start), names_.size());
    if (added) names_.push_back({place->first});
    names_[last_].next = place->second;
    last_ = place->second;
    return added;
  }

 private:
  struct Name {
    std::string_view text = {};
    size_t next = 0;
  };

  std::vector<Name> names_ = {Name()};  // The first stands for none.
  std::unordered_map<std::string_view, size_t> places_;
  size_t last_ = 0;
};

}  // namespace

std::optional<std::string> LinesWithNewNames(std::string_view text) {
  std::string lines;
  size_t taken = 0;  // The end of the last of them.
  const auto take_line_at = [&](size_t at) {
    if (at < taken) return;
    const size_t start = text.substr(0, at).rfind('\n') + 1;
    taken = std::min(text.find('\n', at), text.size()) + 1;
    lines += text.substr(start, taken - start);
  };
  take_line_at(0);

  WrittenNames names;
  int64_t depth = 0;
  uint64_t in_string = 0;  // All ones or all zeros.
  uint64_t after_escaper = 0;
  std::array<FoundBytes, 64> found;
  for (size_t start = 0; start < text.size(); start += kMaskBytes) {
    const size_t window = start / kMaskBytes % found.size();
    if (window == 0) {
      const std::string_view run = text.substr(start, found.size() * kMaskBytes);
      ActiveByteSearch().find(run.data(), run.size(), {'"', '\\', '{', '}'}, found.data());
    }
    const uint64_t* const masks = found[window].of;
    const uint64_t quoted = RunningParity(masks[0] & ~Escaped(masks[1], after_escaper)) ^ in_string;
    in_string = 0 - (quoted >> 63);
    const uint64_t colons = Window(text, start).Find(':');
    for (uint64_t rest = (masks[2] | masks[3] | colons) & ~quoted; rest != 0; rest &= rest - 1) {
      const int bit = std::countr_zero(rest);
      depth += static_cast<int>(masks[2] >> bit & 1) - static_cast<int>(masks[3] >> bit & 1);
      if (depth == 1 && (colons >> bit & 1) != 0 && names.Add(text.substr(0, start + bit)))
        take_line_at(start + bit);
    }
  }
  if (depth != 0 || in_string != 0) return std::nullopt;
  return lines;
}

}  // namespace curvesum::input
