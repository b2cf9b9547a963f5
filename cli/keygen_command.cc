#include <unistd.h>

#include "absl/strings/escaping.h"
#include "curvesum/base/secret_files.h"
#include "curvesum/base/status.h"
#include "curvesum/cli/commands.h"
#include "curvesum/oprf/oprf.h"

namespace curvesum::cli {

absl::Status Run(const KeygenRequest& request) {
  if (request.output == "-")
    return absl::InvalidArgumentError(
        "--output needs a file, since standard output gets the public key");
  ForbidCoreDumps();
  CURVESUM_ASSIGN_OR_RETURN(
      const oprf::Key key,
      oprf::Key::Generate(request.suite.value_or(Suite()),
                          request.verifiable ? oprf::Mode::kVerifiable : oprf::Mode::kPlain));
  CURVESUM_RETURN_IF_ERROR(At(request.output, CreateSecretFile(request.output, key.Serialize())));
  const absl::Status printed = PrintLine(absl::BytesToHexString(key.public_key()));
  if (!printed.ok()) unlink(request.output.c_str());
  return printed;
}

}  // namespace curvesum::cli
