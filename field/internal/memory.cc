#include "curvesum/field/internal/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "curvesum/field/internal/check.h"

namespace curvesum::internal {
namespace {

constexpr size_t kPage = 4096;
constexpr size_t kHugePage = size_t{2} << 20;
// Smaller blocks fit the first-level TLB, and are not worth clearing a huge page for.
constexpr size_t kLeastForHugePages = size_t{192} << 10;

size_t RoundUpToHugePage(size_t n) { return (n + kHugePage - 1) / kHugePage * kHugePage; }

[[noreturn]] void ThrowBadAlloc() {
#if defined(__cpp_exceptions)
  throw std::bad_alloc();
#else
  Die("out of memory for tables");
#endif
}

}  // namespace

MapMemory::MapMemory(size_t bytes) {
  if (bytes == 0) return;
  if (bytes < kPage) {
    small_.resize((bytes + 7) / 8, 0);
    data_ = reinterpret_cast<std::byte*>(small_.data());
    return;
  }
  const bool huge = bytes >= kLeastForHugePages;
  mapped_bytes_ = huge ? RoundUpToHugePage(bytes) + kHugePage : bytes;
  mapping_ =
      mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping_ == MAP_FAILED) ThrowBadAlloc();
  data_ = static_cast<std::byte*>(mapping_);
  if (!huge) return;
  const auto address = reinterpret_cast<uintptr_t>(mapping_);
  data_ += RoundUpToHugePage(address) - address;
#if defined(MADV_HUGEPAGE)
  madvise(data_, RoundUpToHugePage(bytes), MADV_HUGEPAGE);  // If it fails, small pages work too.
#endif
}

MapMemory& MapMemory::operator=(MapMemory&& other) noexcept {
  std::swap(small_, other.small_);
  std::swap(mapping_, other.mapping_);
  std::swap(mapped_bytes_, other.mapped_bytes_);
  std::swap(data_, other.data_);
  return *this;
}

MapMemory::~MapMemory() {
  if (mapping_ != nullptr) munmap(mapping_, mapped_bytes_);
}

void Wipe(void* data, size_t bytes) {
  // Beyond this size glibc uses `rep stosb`, whose start adds a tenth to an inversion on AMD's
  // CPUs.
  constexpr size_t kPiece = 2048;
  for (size_t at = 0; at < bytes; at += kPiece) {
    std::memset(static_cast<char*>(data) + at, 0, std::min(kPiece, bytes - at));
    asm volatile("" : : "r"(data) : "memory");
  }
}

}  // namespace curvesum::internal
