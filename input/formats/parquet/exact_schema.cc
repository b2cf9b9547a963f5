#include "curvesum/input/formats/parquet/exact_schema.h"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "parquet/schema.h"
#include "parquet/types.h"

namespace curvesum::input {
namespace {

using parquet::LogicalType;
using parquet::schema::GroupNode;
using parquet::schema::PrimitiveNode;

// In the layout of Arrow's C interface.
std::string MetadataOfExtension(std::string_view name) {
  const auto count = [](size_t number) {
    const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<int32_t>(number));
    return std::string(bytes.begin(), bytes.end());
  };
  return absl::StrCat(count(1), count(table::kExtensionKey.size()), table::kExtensionKey,
                      count(name.size()), name);
}

}  // namespace

ExactSchema::ExactSchema(parquet::FileMetaData& metadata) {
  parquet::SchemaDescriptor exact;
  exact.Init(Replace(*metadata.schema()->schema_root()));
  // The library offers no other way to read a file by another schema than its own.
  *const_cast<parquet::SchemaDescriptor*>(metadata.schema()) = exact;
}

parquet::schema::NodePtr ExactSchema::Replace(const parquet::schema::Node& node) {
  static const std::string kTimestamp = MetadataOfExtension(table::kParquetTimestampExtension);
  static const std::string kInterval = MetadataOfExtension(table::kParquetIntervalExtension);
  std::shared_ptr<const LogicalType> type = node.logical_type();
  if (node.is_group()) {
    const auto& group = static_cast<const GroupNode&>(node);
    parquet::schema::NodeVector fields;
    for (int i = 0; i < group.field_count(); ++i) fields.push_back(Replace(*group.field(i)));
    if (type->is_map() || type->is_none())
      return GroupNode::Make(node.name(), node.repetition(), fields, node.converted_type());
    return GroupNode::Make(node.name(), node.repetition(), fields, type);
  }
  const auto& leaf = static_cast<const PrimitiveNode&>(node);
  if (leaf.physical_type() == parquet::Type::INT96 || type->is_interval()) {
    metadata_.push_back((type->is_interval() ? kInterval : kTimestamp).c_str());
    return PrimitiveNode::Make(node.name(), node.repetition(), LogicalType::None(),
                               parquet::Type::FIXED_LEN_BYTE_ARRAY, 12);
  }
  metadata_.push_back(nullptr);
  if (type->is_enum()) type = LogicalType::String();
  if (type->is_int() && leaf.physical_type() == parquet::Type::INT32) {
    type = LogicalType::Int(32, static_cast<const parquet::IntLogicalType&>(*type).is_signed());
  }
  if (!type->is_valid()) type = LogicalType::None();  // It is newer than the library.
  return PrimitiveNode::Make(node.name(), node.repetition(), type, leaf.physical_type(),
                             leaf.type_length());
}

void ExactSchema::Annotate(table::ArrowSchema& schema, std::span<const int> leaves) const {
  AnnotateNext(schema, leaves);
}

void ExactSchema::AnnotateNext(table::ArrowSchema& schema, std::span<const int>& leaves) const {
  for (table::ArrowSchema* child : std::span(schema.children, schema.n_children))
    AnnotateNext(*child, leaves);
  if (schema.format[0] == '+' || leaves.empty()) return;
  if (const char* metadata = metadata_[leaves.front()]) schema.metadata = metadata;
  leaves = leaves.subspan(1);
}

}  // namespace curvesum::input
