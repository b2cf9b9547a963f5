#ifndef CURVESUM_INPUT_FORMATS_JSON_JSON_SPLITTER_H_
#define CURVESUM_INPUT_FORMATS_JSON_JSON_SPLITTER_H_

#include <memory>
#include <string>
#include <vector>

#include "curvesum/input/formats/json/line_parser.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/text/splitter.h"
#include "curvesum/table/text_row_encoder.h"

namespace curvesum::input {

// The columns of JSON Lines.
struct JsonColumns {
  std::vector<std::string> names = {};          // Of the members, chosen or not.
  std::vector<table::RuledColumn> chosen = {};  // With positions among those.
  std::vector<size_t> quoted = {};              // As ReadOptions::quoted_columns.
};

// Turns each object into a record. The arguments must outlive the result.
std::unique_ptr<Splitter> NewJsonSplitter(JsonPlugin* new_parser, const InputOptions& options,
                                          const JsonColumns& columns);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_JSON_JSON_SPLITTER_H_
