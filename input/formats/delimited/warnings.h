#ifndef CURVESUM_INPUT_FORMATS_DELIMITED_WARNINGS_H_
#define CURVESUM_INPUT_FORMATS_DELIMITED_WARNINGS_H_

#include <string>
#include <string_view>
#include <vector>

#include "curvesum/input/formats/delimited/head.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/source.h"
#include "curvesum/input/text/splitter.h"

namespace curvesum::input {

// Whether the name of a column suggests that the header is a row.
bool LooksLikeData(std::string_view name);

// What is suspect about a table that was accepted.
std::vector<std::string> TableWarnings(const InputOptions& options, const TableHead& head,
                                       const Schema& schema, const Counts& counts);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_DELIMITED_WARNINGS_H_
