// Adds the values of Arrow arrays, or the rows of Arrow tables, to a multiset.
//
// Both hashers are immutable, so threads may share one. Errors that come from a type, and not from
// a value or a name, have the code kFailedPrecondition. After an error the multiset holds part of
// the input, and must be dropped.

#ifndef CURVESUM_PYTHON_NATIVE_ARROW_HASHERS_H_
#define CURVESUM_PYTHON_NATIVE_ARROW_HASHERS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/hash/internal/record_layout.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/hash/value_type.h"
#include "curvesum/python/native/arrow_abi.h"
#include "curvesum/python/native/arrow_type.h"

namespace curvesum::python {

// The rows from `start` up to `stop` of an array.
struct Slice {
  const ArrowArray& array;
  int64_t start;
  int64_t stop;
  int64_t rows_before;  // in the earlier arrays of the stream, for errors
};

// Each string or binary value is an element.
class ValueHasher {
 public:
  static absl::StatusOr<ValueHasher> Create(const ArrowSchema& schema);
  absl::Status Add(const Slice& slice, Multiset& set) const;

 private:
  explicit ValueHasher(const ArrowType& type) : type_(type) {}

  ArrowType type_;
};

struct ChosenColumn {
  size_t position;  // in the schema
  std::string name;
  std::optional<ValueType> declared_type;
};

// Each row is a record.
class RowHasher {
 public:
  struct Field {
    internal::FieldWriter writer;
    size_t position;
    ArrowType type;
    ValueType read_as;  // kText, unless the column's text is to be respelled
  };

  static absl::StatusOr<RowHasher> Create(const ArrowSchema& schema,
                                          std::span<const ChosenColumn> columns,
                                          bool empty_as_null);
  absl::Status Add(const Slice& slice, Multiset& set) const;

 private:
  RowHasher() = default;

  std::vector<Field> fields_;
  int64_t schema_columns_ = 0;
  bool empty_as_null_ = false;
};

}  // namespace curvesum::python

#endif  // CURVESUM_PYTHON_NATIVE_ARROW_HASHERS_H_
