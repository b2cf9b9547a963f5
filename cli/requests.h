// What the user can ask for: one struct for each command.

#ifndef CURVESUM_CLI_REQUESTS_H_
#define CURVESUM_CLI_REQUESTS_H_

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "curvesum/cli/summary.h"
#include "curvesum/hash/suite.h"

namespace curvesum::cli {

// What the commands that hash files have in common.
struct InputRequest {
  std::vector<std::string> paths;  // At least one.
  Recipe recipe;
  bool format_given = false;
};

struct DigestRequest : InputRequest {
  Suite suite;
  bool total = false;
  bool json = false;
  bool per_column = false;
  std::optional<int> threads;  // At least 1.
};

// Its paths are those of the manifests, and its recipe is for their plain lines.
struct CheckRequest : InputRequest {
  bool quiet = false;
  bool status = false;
  bool ignore_missing = false;
  std::optional<int> threads;
};

struct PointRequest : InputRequest {
  Suite suite;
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

// The help, the version, the manual page or a completion script.
struct TextRequest {
  std::string text;
};

using Request =
    std::variant<TextRequest, DigestRequest, CheckRequest, PointRequest, MergeRequest, InfoRequest>;

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_REQUESTS_H_
