#ifndef CURVESUM_CLI_INPUT_TABLE_TABLE_SPLITTER_H_
#define CURVESUM_CLI_INPUT_TABLE_TABLE_SPLITTER_H_

#include <memory>
#include <vector>

#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/splitter.h"
#include "curvesum/cli/input/table/columns.h"
#include "curvesum/cli/input/table/head.h"

namespace curvesum::cli {

// For the rows that follow `head`, in csv and pgtext. `options` must outlive the result.
std::unique_ptr<Splitter> NewTableSplitter(const InputOptions& options, const TableHead& head,
                                           std::vector<Column> columns);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_TABLE_TABLE_SPLITTER_H_
