#include "curvesum/capi/arrow.h"

#include <optional>
#include <utility>

#include "curvesum/base/status.h"
#include "curvesum/input/formats/arrow/arrow_source.h"
#include "curvesum/table/arrow/type.h"
#include "curvesum/table/columns.h"

namespace curvesum::capi {

Producer TakeOver(ArrowArrayStream* stream) {
  if (stream == nullptr) return {};
  return Producer(*reinterpret_cast<table::ArrowArrayStream*>(stream));
}

absl::StatusOr<std::unique_ptr<input::Source>> OpenSource(Producer producer) {
  if (!producer) return absl::InvalidArgumentError("stream is NULL, or has been released");
  CURVESUM_ASSIGN_OR_RETURN(input::ArrowStream stream,
                            input::ArrowStream::Open(std::move(producer)));
  input::ArrowOptions options;
  if (IsTable(stream.schema())) {
    CURVESUM_ASSIGN_OR_RETURN(options.columns,
                              table::ChooseColumns(ColumnNames(stream.schema()), {}, {}));
  }
  const auto only = std::make_shared<std::optional<input::ArrowStream>>(std::move(stream));
  return OpenArrowSource([only](size_t) { return std::exchange(*only, std::nullopt); },
                         std::move(options));
}

}  // namespace curvesum::capi
