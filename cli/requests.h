// What the user can ask for: one struct for each command.

#ifndef CURVESUM_CLI_REQUESTS_H_
#define CURVESUM_CLI_REQUESTS_H_

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "curvesum/cli/input/options.h"
#include "curvesum/hash/suite.h"

namespace curvesum::cli {

// What the commands that hash files have in common.
struct InputRequest {
  std::vector<std::string> paths;  // At least one.
  InputOptions input;
  bool format_given = false;
  Suite suite;
};

struct DigestRequest : InputRequest {
  std::string domain;
  bool total = false;
  bool json = false;
  std::optional<int> threads;  // At least 1.
};

struct PointRequest : InputRequest {
  std::string dst;
  bool nonuniform = false;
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

using Request = std::variant<TextRequest, DigestRequest, PointRequest, MergeRequest, InfoRequest>;

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_REQUESTS_H_
