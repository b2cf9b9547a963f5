#ifndef CURVESUM_HASH_INTERNAL_XMD_EXPANDER_H_
#define CURVESUM_HASH_INTERNAL_XMD_EXPANDER_H_

#include <cstddef>
#include <memory>
#include <string_view>

#include "curvesum/hash/internal/expander.h"

namespace curvesum::internal {

// expand_message_xmd of RFC 9380, section 5.3.1, as Expander::Create describes it. Requires SHA-256
// or SHA-512.
std::unique_ptr<const Expander> MakeXmdExpander(HashFunction hash, Backend backend,
                                                std::string_view tag, size_t length);

// Writes the plain hash of a message. Requires one of the same two. The stack is the caller's to
// wipe.
void Sha2(HashFunction hash, std::string_view message, char* digest);

}  // namespace curvesum::internal

#endif  // CURVESUM_HASH_INTERNAL_XMD_EXPANDER_H_
