#ifndef CURVESUM_CLI_COMMANDS_H_
#define CURVESUM_CLI_COMMANDS_H_

#include "curvesum/cli/arguments/requests.h"
#include "curvesum/cli/console.h"

namespace curvesum::cli {

// Each runs one command, and prints its results and its errors. docs/cli.md describes them.
Exit Run(const DigestRequest& request);
Exit Run(const CheckRequest& request);
Exit Run(const DiffRequest& request);
Exit Run(const SketchRequest& request);
Exit Run(const RemoteRequest& request);
Exit Run(const PointRequest& request);
Exit Run(const KeygenRequest& request);
Exit Run(const AskRequest& request);
Exit Run(const AnswerRequest& request);
Exit Run(const FinishRequest& request);
Exit Run(const MergeRequest& request);
Exit Run(const InfoRequest& request);
inline Exit Run(const TextRequest& request) { return Report(Print(request.text)); }

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_COMMANDS_H_
