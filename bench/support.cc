#include "curvesum/bench/support.h"

#include <algorithm>
#include <cstring>
#include <random>

namespace curvesum::bench {

Messages::Messages(size_t count, size_t shortest, size_t longest)
    : bytes_(count * longest + 8, '\0') {
  std::mt19937_64 random(count);
  for (size_t at = 0; at < count * longest; at += 8) {
    const uint64_t word = random();
    std::memcpy(&bytes_[at], &word, 8);
  }
  views_.reserve(count);
  for (const char* next = bytes_.data(); views_.size() < count; next += views_.back().size()) {
    views_.emplace_back(next, shortest + random() % (longest - shortest + 1));
  }
}

}  // namespace curvesum::bench
