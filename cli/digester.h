#ifndef CURVESUM_CLI_DIGESTER_H_
#define CURVESUM_CLI_DIGESTER_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/cli/input/byte_source.h"
#include "curvesum/cli/summary.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/hash/suite.h"

namespace curvesum::cli {

// Digests inputs by one recipe.
class Digester {
 public:
  static absl::StatusOr<Digester> Create(Suite suite, const Recipe& recipe, bool per_column,
                                         int threads);

  struct Result {
    Summary summary;
    std::string warning;  // Empty unless the input looks like a mistake.
  };
  absl::StatusOr<Result> Read(std::unique_ptr<ByteSource> source) const;

 private:
  Digester(Multiset empty, InputOptions input, bool per_column, int threads)
      : empty_(std::move(empty)),
        input_(std::move(input)),
        per_column_(per_column),
        threads_(threads) {}

  Multiset empty_;  // It holds the suite and the domain.
  InputOptions input_;
  bool per_column_;
  int threads_;
};

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_DIGESTER_H_
