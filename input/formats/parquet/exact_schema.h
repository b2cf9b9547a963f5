#ifndef CURVESUM_INPUT_FORMATS_PARQUET_EXACT_SCHEMA_H_
#define CURVESUM_INPUT_FORMATS_PARQUET_EXACT_SCHEMA_H_

#include <span>
#include <vector>

#include "curvesum/table/arrow/abi.h"
#include "parquet/metadata.h"

namespace curvesum::input {

// Arrow's reader wraps or rounds some of Parquet's types, and takes others for plain bytes. This
// changes the schema in `metadata` to types of the same storage that it passes on exactly.
class ExactSchema {
 public:
  explicit ExactSchema(parquet::FileMetaData& metadata);

  // Gives the leaves of an exported schema, which are these columns of the file, the extension
  // types that say what their bytes mean.
  void Annotate(table::ArrowSchema& schema, std::span<const int> leaves) const;

 private:
  parquet::schema::NodePtr Replace(const parquet::schema::Node& node);
  void AnnotateNext(table::ArrowSchema& schema, std::span<const int>& leaves) const;

  std::vector<const char*> metadata_;  // Of each leaf, or null if it needs none.
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_PARQUET_EXACT_SCHEMA_H_
