#include "curvesum/capi/outputs.h"

#include <string.h>

#include <numeric>

#include "curvesum/base/version.h"

namespace curvesum::capi {
namespace {

void WipeAndFree(const void* block, size_t size) {
  if (block == nullptr) return;
  explicit_bzero(const_cast<void*>(block), size);
  ::operator delete(const_cast<void*>(block));
}

}  // namespace

OwnedBytes::OwnedBytes(std::string_view bytes) {
  auto* const copy = static_cast<char*>(::operator new(bytes.size()));
  bytes_ = {copy, bytes.copy(copy, bytes.size())};
}

curvesum_digest ToC(const Digest& digest) {
  curvesum_digest result = {};
  digest.ToString().copy(result.text, sizeof result.text - 1);
  return result;
}

extern "C" {

void curvesum_bytes_free(curvesum_bytes* bytes) {
  if (bytes == nullptr) return;
  WipeAndFree(bytes->data, bytes->size);
  *bytes = {};
}

void curvesum_batch_free(curvesum_batch* batch) {
  if (batch == nullptr) return;
  const size_t* const sizes = batch->sizes;
  WipeAndFree(sizes, std::accumulate(sizes, sizes + batch->count, batch->count * sizeof(size_t)));
  *batch = {};
}

const char* curvesum_version() { return kVersion.data(); }

}  // extern "C"
}  // namespace curvesum::capi
