#include "curvesum/hash/internal/xmd_expander.h"

// The EVP interface allocates for each hash and loads providers on first use, which would cost more
// than the hashing. The plain one runs the same assembly, and its state is a struct that copies.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <string>

#include "curvesum/field/internal/memory.h"

namespace curvesum::internal {
namespace {

struct Sha256 {
  using State = SHA256_CTX;
  static constexpr size_t kBlockBytes = SHA256_CBLOCK;
  static constexpr size_t kDigestWords = SHA256_DIGEST_LENGTH / 8;
  static constexpr auto kInit = SHA256_Init;
  static constexpr auto kUpdate = SHA256_Update;
  static constexpr auto kFinal = SHA256_Final;
};

struct Sha512 {
  using State = SHA512_CTX;
  static constexpr size_t kBlockBytes = SHA512_CBLOCK;
  static constexpr size_t kDigestWords = SHA512_DIGEST_LENGTH / 8;
  static constexpr auto kInit = SHA512_Init;
  static constexpr auto kUpdate = SHA512_Update;
  static constexpr auto kFinal = SHA512_Final;
};

// With T the tag followed by its length:
//
//   b0 = H(a block of zeros, message, length in two bytes, 0, T)
//   bi = H(b0 xor b(i-1), i, T), with zeros in place of the b(i-1) of b1
//
// and the output is b1, b2, and so on.
template <class Hash>
class XmdExpander final : public Expander {
 public:
  XmdExpander(Backend backend, std::string_view tag, size_t length)
      : Expander(length), lanes_(FieldKernelsFor(backend, kFields[0].m, Width::kLanes).lanes) {
    trailer_ = {static_cast<char>(length >> 8), static_cast<char>(length), '\0'};
    trailer_ += tag;
    trailer_ += static_cast<char>(tag.size());
    Hash::kInit(&empty_);
    after_zeros_ = empty_;
    const char zeros[Hash::kBlockBytes] = {};
    Hash::kUpdate(&after_zeros_, zeros, sizeof zeros);
  }

  void Expand(std::span<const std::string_view> messages, Width width,
              uint64_t* out) const override {
    if (messages.empty()) return;
    const size_t lanes = width == Width::kSingle ? 1 : lanes_;
    std::fill_n(out + (messages.size() - 1) / lanes * lanes * words(), lanes * words(), 0);
    Secrets secrets;
    for (size_t i = 0; i < messages.size(); ++i) {
      ExpandOne(messages[i], secrets, out + PackedOffset(i, words(), lanes), lanes);
    }
    Wipe(&secrets, sizeof secrets);
  }

 private:
  using Block = std::array<uint64_t, Hash::kDigestWords>;
  struct Secrets {
    typename Hash::State state;
    Block first, current;
  };

  static void Finish(typename Hash::State& state, std::string_view rest, Block& digest) {
    Hash::kUpdate(&state, rest.data(), rest.size());
    Hash::kFinal(reinterpret_cast<unsigned char*>(digest.data()), &state);
  }

  void ExpandOne(std::string_view message, Secrets& secrets, uint64_t* out, size_t stride) const {
    auto& [state, first, current] = secrets;
    state = after_zeros_;
    Hash::kUpdate(&state, message.data(), message.size());
    Finish(state, trailer_, first);
    current = {};
    for (size_t done = 0; done < words(); done += current.size()) {
      for (size_t i = 0; i < current.size(); ++i) current[i] ^= first[i];
      const auto number = static_cast<uint8_t>(done / current.size() + 1);
      state = empty_;
      Hash::kUpdate(&state, current.data(), sizeof current);
      Hash::kUpdate(&state, &number, 1);
      Finish(state, std::string_view(trailer_).substr(3), current);
      for (size_t i = 0; i < current.size() && done + i < words(); ++i)
        out[(done + i) * stride] = current[i];
    }
  }

  size_t lanes_;
  std::string trailer_;  // what follows the message in b0
  typename Hash::State empty_;
  typename Hash::State after_zeros_;
};

template <class Hash>
void HashOnce(std::string_view message, char* digest) {
  typename Hash::State state;
  Hash::kInit(&state);
  Hash::kUpdate(&state, message.data(), message.size());
  Hash::kFinal(reinterpret_cast<unsigned char*>(digest), &state);
}

}  // namespace

void Sha2(HashFunction hash, std::string_view message, char* digest) {
  (hash == HashFunction::kSha256 ? HashOnce<Sha256> : HashOnce<Sha512>)(message, digest);
}

std::unique_ptr<const Expander> MakeXmdExpander(HashFunction hash, Backend backend,
                                                std::string_view tag, size_t length) {
  if (hash == HashFunction::kSha256)
    return std::make_unique<XmdExpander<Sha256>>(backend, tag, length);
  return std::make_unique<XmdExpander<Sha512>>(backend, tag, length);
}

}  // namespace curvesum::internal
