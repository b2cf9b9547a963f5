#ifndef CURVESUM_CLI_STANDARD_INPUT_H_
#define CURVESUM_CLI_STANDARD_INPUT_H_

#include <string>

namespace curvesum::cli {

// If the caller closed standard input, output or error, the first file that we open would take its
// place. This puts something there that fails as a closed descriptor does.
void ReserveStandardDescriptors();

// Whether `path` is "-", or another name for what standard input is, such as /dev/stdin.
bool IsStandardInput(const std::string& path);

// Whether reading one path would take the bytes that the other stands for.
bool AreOneStream(const std::string& a, const std::string& b);

// Whether a pipe or a file on standard input has data, of which it takes none. It waits a moment
// for a writer that is just starting.
bool StandardInputHasData();

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_STANDARD_INPUT_H_
