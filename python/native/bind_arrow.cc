// The binding of the Arrow readers. A producer is called without the GIL, since its own threads may
// need it.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/hash/internal/record_layout.h"
#include "curvesum/python/native/arrow_hashers.h"
#include "curvesum/python/native/arrow_stream.h"
#include "curvesum/python/native/binding.h"

namespace curvesum::python {
namespace {

// Moves the structure out of a capsule of the Arrow PyCapsule interface.
template <typename Struct>
Owned<Struct> Take(nb::handle capsule, const char* name) {
  if (PyCapsule_IsValid(capsule.ptr(), name) == 0) {
    throw nb::type_error(absl::StrCat("the Arrow export is no capsule named ", name).c_str());
  }
  Owned<Struct> taken(*static_cast<Struct*>(PyCapsule_GetPointer(capsule.ptr(), name)));
  if (!taken) throw nb::value_error("the Arrow export has been read already");
  return taken;
}

Stream OpenStream(nb::handle capsule) {
  auto source = Take<ArrowArrayStream>(capsule, "arrow_array_stream");
  return ValueOf(WithoutGil([&] { return Stream::Open(std::move(source)); }));
}

Stream OpenArray(nb::handle schema, nb::handle array) {
  return {Take<ArrowSchema>(schema, "arrow_schema"), Take<ArrowArray>(array, "arrow_array")};
}

nb::list ColumnsOf(const Stream& stream) {
  const ArrowSchema& schema = stream.schema();
  if (std::string_view(schema.format) != "+s") {
    throw nb::type_error(absl::StrCat("expected a table, not an array of ", DescribeType(schema),
                                      ": make it a table's column, or use Multiset.update")
                             .c_str());
  }
  nb::list columns;
  for (const ArrowSchema* child : std::span(schema.children, schema.n_children)) {
    columns.append(nb::make_tuple(child->name != nullptr ? child->name : "", child->format));
  }
  return columns;
}

RowHasher MakeRowHasher(const Stream& stream, const nb::list& columns, bool empty_as_null) {
  std::vector<ChosenColumn> chosen;
  for (const nb::handle column : columns) {
    chosen.push_back({nb::cast<size_t>(column[0]), nb::cast<std::string>(column[1]),
                      nb::cast<std::optional<ValueType>>(column[2])});
  }
  return ValueOf(RowHasher::Create(stream.schema(), chosen, empty_as_null));
}

template <typename Hasher>
void AddSlice(const Hasher& hasher, Multiset& set, const Batch& batch, int64_t start, int64_t stop,
              int64_t rows_before) {
  Check(WithoutGil([&] { return hasher.Add({*batch, start, stop, rows_before}, set); }));
}

}  // namespace

void BindArrow(nb::module_& module) {
  module.def("normalize_name", internal::NormalizeName);
  nb::enum_<ValueType>(module, "ValueType")
      .value("text", ValueType::kText)
      .value("number", ValueType::kNumber)
      .value("bool", ValueType::kBool)
      .value("date", ValueType::kDate)
      .value("timestamp", ValueType::kTimestamp)
      .value("hex", ValueType::kHex);

  nb::class_<Batch>(module, "Batch").def("rows", [](const Batch& batch) {
    if (batch->length < 0) throw nb::value_error("an Arrow array has a negative length");
    return batch->length;
  });
  nb::class_<Stream>(module, "Stream")
      .def_static("of_stream", OpenStream)
      .def_static("of_array", OpenArray)
      .def("columns", ColumnsOf)
      .def("format", [](const Stream& stream) { return stream.schema().format; })
      .def("metadata",
           [](const Stream& stream, std::string_view key) {
             const std::string_view value = FindMetadata(stream.schema(), key).value_or("");
             return nb::bytes(value.data(), value.size());
           })
      .def("next",
           [](Stream& stream) { return ValueOf(WithoutGil([&] { return stream.Next(); })); })
      .def("close", [](Stream& stream) { WithoutGil([&] { stream.Close(); }); });

  nb::class_<ValueHasher>(module, "ValueHasher")
      .def_static(
          "of", [](const Stream& stream) { return ValueOf(ValueHasher::Create(stream.schema())); })
      .def("add", AddSlice<ValueHasher>);
  nb::class_<RowHasher>(module, "RowHasher")
      .def_static("of", MakeRowHasher)
      .def("add", AddSlice<RowHasher>);
}

}  // namespace curvesum::python
