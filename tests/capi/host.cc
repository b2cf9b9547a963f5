// host LIBRARY
//
// A program with its own Abseil, OpenSSL and C++ runtime, which loads libcurvesum.so and makes each
// allocation of a job fail in turn. It prints the job's digest, or exits with 1.

#include <dlfcn.h>
#include <openssl/sha.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>
#include <thread>

#include "absl/status/status.h"
#include "curvesum.h"
#include "curvesum/table/arrow/abi.h"
#include "curvesum/tests/capi/support.h"

namespace {

// Allocations are numbered, and those from first_refused to last_refused fail.
std::atomic<int64_t> allocations = 0;
std::atomic<int64_t> first_refused = INT64_MAX;
std::atomic<int64_t> last_refused = INT64_MAX;
std::atomic<size_t> largest_allowed = SIZE_MAX;

bool Refuses(size_t size) {
  const int64_t number = allocations++;
  if (size <= largest_allowed && (number < first_refused || number > last_refused)) return false;
  errno = ENOMEM;
  return true;
}

}  // namespace

extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* block, size_t size);
void* __libc_memalign(size_t alignment, size_t size);

void* malloc(size_t size) noexcept { return Refuses(size) ? nullptr : __libc_malloc(size); }
void* calloc(size_t count, size_t size) noexcept {
  return Refuses(count * size) ? nullptr : __libc_calloc(count, size);
}
void* realloc(void* block, size_t size) noexcept {
  return Refuses(size) ? nullptr : __libc_realloc(block, size);
}
void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return Refuses(size) ? nullptr : __libc_memalign(alignment, size);
}
int posix_memalign(void** block, size_t alignment, size_t size) noexcept {
  *block = aligned_alloc(alignment, size);
  return *block != nullptr ? 0 : ENOMEM;
}
}

namespace curvesum::testing {
namespace {

void* library = nullptr;

#define C(name) reinterpret_cast<decltype(&curvesum_##name)>(dlsym(library, "curvesum_" #name))

[[noreturn]] void Fail(const char* why) {
  first_refused = INT64_MAX;
  std::cerr << why << "\n";
  std::_Exit(1);
}

// A table whose column `n` has one row, 7. Nothing in it allocates.
class Stream {
 public:
  Stream() {
    stream_.private_data = this;
    stream_.release = Release;
    stream_.get_schema = [](table::ArrowArrayStream*, table::ArrowSchema* out) {
      static table::ArrowSchema column = {"i",     "n",     nullptr, 0,      0,
                                          nullptr, nullptr, Release, nullptr};
      static table::ArrowSchema* columns[] = {&column};
      *out = {"+s", "", nullptr, 0, 1, columns, nullptr, Release, nullptr};
      return 0;
    };
    stream_.get_next = [](table::ArrowArrayStream* stream, table::ArrowArray* out) {
      static const int32_t seven = 7;
      static const void* buffers[] = {nullptr, &seven};
      static table::ArrowArray column = {1,       0,       0,       2,       0,
                                         buffers, nullptr, nullptr, Release, nullptr};
      static table::ArrowArray* columns[] = {&column};
      *out = {1, 0, 0, 1, 1, buffers, columns, nullptr, Release, nullptr};
      if (std::exchange(static_cast<Stream*>(stream->private_data)->read_, true)) *out = {};
      return 0;
    };
  }

  ArrowArrayStream* get() { return reinterpret_cast<ArrowArrayStream*>(&stream_); }

 private:
  template <typename Struct>
  static void Release(Struct* exported) {
    exported->release = nullptr;
  }

  table::ArrowArrayStream stream_ = {};
  bool read_ = false;
};

// Uses each part of the library, as far as its memory lasts.
class Job {
 public:
  ~Job() {
    C(multiset_free)(set_);
    C(sketch_free)(sketch_);
    C(sketch_free)(parsed_);
    C(hasher_free)(hasher_);
    C(key_free)(key_);
    C(client_free)(client_);
    C(blinded_free)(blinded_);
    C(difference_free)(&difference_);
    for (curvesum_bytes& bytes : bytes_) C(bytes_free)(&bytes);
    for (curvesum_batch& batch : batches_) C(batch_free)(&batch);
  }

  // The digest takes in the results of the other parts, so it is wrong if any is.
  bool Run() {
    return Ok(C(multiset_create)("gls254-sha256", {}, false, &set_, &error_)) && HashRows() &&
           HashToCurve() && HashUnderAKey() && CompareSketches() &&
           Ok(C(multiset_digest)(set_, &digest, &error_));
  }

  curvesum_digest digest = {};

 private:
  bool Ok(curvesum_code code) const {
    if (code != CURVESUM_OK && code != CURVESUM_OUT_OF_MEMORY) Fail(error_.message);
    return code == CURVESUM_OK;
  }

  bool Add(curvesum_batch batch) {
    if (Ok(C(multiset_add)(set_, batch, nullptr, &error_))) return true;
    if (C(multiset_digest)(set_, &digest, nullptr) == CURVESUM_OK) Fail("a partial digest got out");
    return false;
  }

  bool HashRows() {
    curvesum_batch& records = batches_[0];
    return Ok(C(encode_records)(words_, {}, words_, nullptr, &records, &error_)) && Add(records) &&
           Ok(C(multiset_add_arrow)(set_, Stream().get(), 2, nullptr, &error_));
  }

  bool HashToCurve() {
    return Ok(C(hasher_create)("K-233", CBytes("tag"), &hasher_, &error_)) &&
           Ok(C(hash_to_curve)(hasher_, words_, &batches_[1], &error_)) && Add(batches_[1]);
  }

  bool HashUnderAKey() {
    auto& [public_key, points, evaluated, proof, file] = bytes_;
    const curvesum_bytes seed = CBytes("thirty-two bytes that are no key");
    return Ok(C(key_derive)(nullptr, true, seed, {}, &key_, &error_)) &&
           Ok(C(key_public)(key_, &public_key, &error_)) &&
           Ok(C(client_create_verifying)(nullptr, public_key, &client_, &error_)) &&
           Ok(C(client_blind)(client_, words_, &blinded_, &points, &error_)) &&
           Ok(C(key_blind_evaluate)(key_, points, &evaluated, &proof, &error_)) &&
           Ok(C(blinded_finalize)(blinded_, evaluated, proof, &batches_[2], &error_)) &&
           Add(batches_[2]);
  }

  bool CompareSketches() {
    return Ok(C(sketch_create)(nullptr, {}, 1, &sketch_, &error_)) &&
           Ok(C(sketch_add)(sketch_, words_, nullptr, &error_)) &&
           Ok(C(sketch_serialize)(sketch_, &bytes_[4], &error_)) &&
           Ok(C(sketch_parse)(bytes_[4], &parsed_, &error_)) &&
           Ok(C(sketch_add_arrow)(parsed_, Stream().get(), nullptr, &error_)) &&
           Ok(C(sketch_merge)(parsed_, sketch_, &error_)) &&
           Ok(C(sketch_compare)(sketch_, parsed_, &difference_, &error_)) && AddDifference();
  }

  bool AddDifference() {
    const size_t size = difference_.count * sizeof(curvesum_entry);
    return Add({difference_.entries, &size, 1});
  }

  static constexpr size_t kSizes[] = {5, 4};
  const curvesum_batch words_ = {"applepear", kSizes, 2};
  curvesum_error error_ = {};
  curvesum_multiset* set_ = nullptr;
  curvesum_sketch* sketch_ = nullptr;
  curvesum_sketch* parsed_ = nullptr;
  curvesum_hasher* hasher_ = nullptr;
  curvesum_key* key_ = nullptr;
  curvesum_client* client_ = nullptr;
  curvesum_blinded* blinded_ = nullptr;
  curvesum_difference difference_ = {};
  curvesum_bytes bytes_[5] = {};
  curvesum_batch batches_[3] = {};
};

// Runs the job on a new thread, whose thread-local variables have never been used. Returns its
// digest, or nothing if it ran out of memory.
std::string RunRefusing(int64_t first, int64_t last, bool& refused) {
  curvesum_digest digest = {};
  std::thread([&] {
    allocations = 0;
    last_refused = last;
    first_refused = first;
    if (Job job; job.Run()) digest = job.digest;
    refused = allocations > first;
    first_refused = INT64_MAX;
  }).join();
  return digest.text;
}

void UseOwnLibraries() {
  unsigned char hash[SHA256_DIGEST_LENGTH];
  SHA256(reinterpret_cast<const unsigned char*>("abc"), 3, hash);
  if (hash[0] != 0xba || absl::NotFoundError("x").ToString() != "NOT_FOUND: x")
    Fail("the program's own libraries are broken");
}

// The library's C++ runtime then gets no reserve for exceptions.
void LoadWithLittleMemory(const char* path) {
  if (fork() == 0) {
    largest_allowed = 32 << 10;
    library = dlopen(path, RTLD_NOW);
    bool refused = false;
    std::_Exit(library != nullptr && RunRefusing(0, INT64_MAX, refused).empty() ? 0 : 1);
  }
  int status = 0;
  if (wait(&status) < 0 || status != 0) Fail("it did not survive loading with little memory");
}

int Main(const char* path) {
  UseOwnLibraries();
  LoadWithLittleMemory(path);
  library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) Fail(dlerror());
  std::string agreed;
  // The first round builds the tables. The second then reaches every other allocation.
  for (const bool only_one : {false, false, true}) {
    int64_t first = 0;
    for (bool refused = true; refused; ++first) {
      const std::string digest = RunRefusing(first, only_one ? first : INT64_MAX, refused);
      if (digest.empty() && !refused) Fail("the job failed with all the memory that it wanted");
      if (agreed.empty()) agreed = digest;
      if (!digest.empty() && digest != agreed) Fail("a lack of memory changed the digest");
    }
    if (first < 100) Fail("hardly any allocation was refused");
  }
  UseOwnLibraries();
  std::cout << agreed << "\n";
  return 0;
}

}  // namespace
}  // namespace curvesum::testing

int main(int argc, char** argv) { return argc == 2 ? curvesum::testing::Main(argv[1]) : 2; }
