#ifndef CURVESUM_INPUT_FORMATS_DELIMITED_TABLE_SPLITTER_H_
#define CURVESUM_INPUT_FORMATS_DELIMITED_TABLE_SPLITTER_H_

#include <memory>
#include <span>

#include "curvesum/input/formats/delimited/head.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/text/splitter.h"
#include "curvesum/table/text_row_encoder.h"

namespace curvesum::input {

// For the rows that follow `head`, in a delimited format. The arguments must outlive the result.
std::unique_ptr<Splitter> NewTableSplitter(const InputOptions& options, const TableHead& head,
                                           std::span<const table::RuledColumn> columns);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_DELIMITED_TABLE_SPLITTER_H_
