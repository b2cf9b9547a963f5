// Input flags as manifests and sketches store them.

#ifndef CURVESUM_INPUT_OPTIONS_STORED_FLAGS_H_
#define CURVESUM_INPUT_OPTIONS_STORED_FLAGS_H_

#include <string>

#include "curvesum/base/json_cursor.h"
#include "curvesum/base/json_text.h"
#include "curvesum/input/options/flags.h"

namespace curvesum::input {

// Adds `flags`. For the formats that release 0.2 read otherwise, it adds `coverage` too, unless the
// flags are narrow.
void AddStoredFlags(const Flags& flags, Json& stored);

// Its inverse. It refuses a flag that it does not know, since that would have shaped the digest.
Flags ReadStoredFlags(const JsonCursor& stored);

// The inverse of JsonBytes.
std::string ReadBytes(const JsonCursor& value);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_OPTIONS_STORED_FLAGS_H_
