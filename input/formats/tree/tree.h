#ifndef CURVESUM_INPUT_FORMATS_TREE_TREE_H_
#define CURVESUM_INPUT_FORMATS_TREE_TREE_H_

#include <memory>
#include <string>

#include "curvesum/input/storage/storage.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {

// A row for everything below `folder`, with the columns path, kind and content. The storage must
// outlive it, and its parts are to be checked after each reading.
std::unique_ptr<TypedTable> NewTreeTable(Storage& storage, std::string folder);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_TREE_TREE_H_
