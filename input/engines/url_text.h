// The text of URLs and connection strings, and the secrets in it.

#ifndef CURVESUM_INPUT_ENGINES_URL_TEXT_H_
#define CURVESUM_INPUT_ENGINES_URL_TEXT_H_

#include <string>
#include <string_view>

namespace curvesum::input {

// Each %XX becomes its byte. Any other % stays.
std::string PercentDecoded(std::string_view text);

// Whether the value of a parameter of this name is to be kept secret.
bool IsSecretParameter(std::string_view name);

// Whether `text` ends in the name of a secret, with or without an `=`.
bool EndsInSecretName(std::string_view text);

// `text` with `...` for all that follows the first `password =` or its like.
std::string WithoutAssignedSecret(std::string_view text);

// The same, and without the password of a `user:password@host`. It is for text of unknown form.
std::string Redacted(std::string_view text);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_URL_TEXT_H_
