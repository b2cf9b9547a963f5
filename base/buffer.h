#ifndef CURVESUM_BASE_BUFFER_H_
#define CURVESUM_BASE_BUFFER_H_

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace curvesum {

// Uninitialised bytes. Unlike a vector it touches no page before its user does, grows large without
// a second copy in memory, and survives a failed allocation.
class Buffer {
 public:
  // This many bytes past the capacity may be read, as vector code does.
  static constexpr size_t kPadding = 64;

  char* data() const { return data_.get(); }
  size_t capacity() const { return capacity_; }

  // Keeps the contents, which may move. Returns false, and changes nothing, if memory runs out.
  [[nodiscard]] bool Reserve(size_t capacity) {
    if (capacity <= capacity_) return true;
    char* old = data_.release();
    char* grown = static_cast<char*>(std::realloc(old, capacity + kPadding));
    data_.reset(grown != nullptr ? grown : old);
    if (grown != nullptr) capacity_ = capacity;
    return grown != nullptr;
  }

 private:
  struct Free {
    void operator()(char* data) const { std::free(data); }
  };

  std::unique_ptr<char, Free> data_;
  size_t capacity_ = 0;
};

}  // namespace curvesum

#endif  // CURVESUM_BASE_BUFFER_H_
