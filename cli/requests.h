// What the user can ask for: one struct for each command.

#ifndef CURVESUM_CLI_REQUESTS_H_
#define CURVESUM_CLI_REQUESTS_H_

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "curvesum/cli/input/options.h"

namespace curvesum::cli {

struct DigestRequest {
  std::vector<std::string> paths;  // At least one.
  InputOptions input;
  bool format_given = false;
  std::string domain;
  bool total = false;
  bool json = false;
  std::optional<int> threads;  // At least 1.
};

struct MergeRequest {
  std::vector<std::string> add;  // If there are none, they come from standard input.
  std::vector<std::string> subtract;
};

struct InfoRequest {
  bool json = false;
};

// --help or --version.
struct TextRequest {
  std::string text;
};

using Request = std::variant<TextRequest, DigestRequest, MergeRequest, InfoRequest>;

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_REQUESTS_H_
