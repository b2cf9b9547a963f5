#include "curvesum/tests/input/arrow_data.h"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "absl/status/status.h"
#include "curvesum/base/status.h"

namespace curvesum::testing {
namespace {

using table::ArrowArray;
using table::ArrowArrayStream;
using table::ArrowSchema;

template <typename Struct>
void Release(Struct* exported, auto* state) {
  delete state;
  exported->release = nullptr;
}

struct SchemaState {
  ArrowData data;
  std::deque<input::Owned<ArrowSchema>> parts = {};
  std::vector<ArrowSchema*> children = {};
};

void Export(const ArrowData& data, ArrowSchema* out) {
  auto* state =
      new SchemaState{{.format = data.format, .name = data.name, .metadata = data.metadata}};
  for (const ArrowData& child : data.children) {
    Export(child, state->children.emplace_back(state->parts.emplace_back().get()));
  }
  *out = {};
  out->format = state->data.format.c_str();
  out->name = state->data.name.c_str();
  out->metadata = data.metadata.empty() ? nullptr : state->data.metadata.data();
  out->n_children = std::ssize(state->children);
  out->children = state->children.data();
  for (const ArrowData& values : data.dictionary)
    Export(values, out->dictionary = state->parts.emplace_back().get());
  out->private_data = state;
  out->release = [](ArrowSchema* schema) {
    Release(schema, static_cast<SchemaState*>(schema->private_data));
  };
}

struct ArrayState {
  std::function<void()> on_release;
  std::deque<std::vector<char>> bytes = {};
  std::vector<const void*> buffers = {};
  std::deque<input::OwnedArray> parts = {};
  std::vector<ArrowArray*> children = {};
};

void Export(const ArrowData& data, ArrowArray* out, std::function<void()> on_release = [] {}) {
  auto* state = new ArrayState{std::move(on_release)};
  for (const std::optional<std::string>& buffer : data.buffers) {
    state->buffers.push_back(
        buffer ? state->bytes.emplace_back(buffer->begin(), buffer->end()).data() : nullptr);
  }
  for (const ArrowData& child : data.children) {
    Export(child, state->children.emplace_back(state->parts.emplace_back().get()));
  }
  *out = {};
  out->length = data.length;
  out->null_count = -1;
  out->offset = data.offset;
  out->n_buffers = std::ssize(state->buffers);
  out->buffers = state->buffers.data();
  out->n_children = std::ssize(state->children);
  out->children = state->children.data();
  for (const ArrowData& values : data.dictionary)
    Export(values, out->dictionary = state->parts.emplace_back().get());
  out->private_data = state;
  out->release = [](ArrowArray* array) {
    auto* own = static_cast<ArrayState*>(array->private_data);
    own->on_release();
    Release(array, own);
  };
}

struct StreamState {
  std::vector<ArrowData> arrays;
  int error;
  ProducerLog* log;
  size_t next = 0;

  static StreamState& Of(ArrowArrayStream* stream) {
    return *static_cast<StreamState*>(stream->private_data);
  }

  int Next(ArrowArray* out) {
    out->release = nullptr;
    if (next == arrays.size()) return error;
    const auto count = [seen = log, reader = reader](int change) {
      if (seen == nullptr) return;
      seen->most_held = std::max(seen->most_held, seen->held += change);
      seen->used_by_another_thread |= std::this_thread::get_id() != reader;
    };
    count(1);
    Export(arrays[next++], out, [count] { count(-1); });
    return 0;
  }

  std::thread::id reader = std::this_thread::get_id();
};

}  // namespace

ArrowData Strings(const std::vector<std::optional<std::string>>& values) {
  std::string validity((values.size() + 7) / 8, '\0');
  std::vector<int32_t> offsets = {0};
  std::string bytes;
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i]) validity[i / 8] = static_cast<char>(validity[i / 8] | 1 << i % 8);
    bytes += values[i].value_or("");
    offsets.push_back(static_cast<int32_t>(bytes.size()));
  }
  return {"u", std::ssize(values), {validity, BytesOf(offsets), bytes}};
}

ArrowData Table(std::vector<ArrowData> columns) {
  char name = 'a';
  for (ArrowData& column : columns) column.name = name++;
  return {.format = "+s",
          .length = columns.front().length,
          .buffers = {std::nullopt},
          .children = std::move(columns)};
}

ArrowArrayStream ExportStream(std::vector<ArrowData> arrays, int error, ProducerLog* log) {
  return {.get_schema =
              [](ArrowArrayStream* self, ArrowSchema* out) {
                Export(StreamState::Of(self).arrays.front(), out);
                return 0;
              },
          .get_next = [](ArrowArrayStream* self,
                         ArrowArray* out) { return StreamState::Of(self).Next(out); },
          .get_last_error = [](ArrowArrayStream*) -> const char* { return nullptr; },
          .release = [](ArrowArrayStream* self) { Release(self, &StreamState::Of(self)); },
          .private_data = new StreamState{std::move(arrays), error, log}};
}

input::ArrowStreams StreamOf(std::vector<ArrowData> arrays, int error, ProducerLog* log) {
  return [arrays = std::move(arrays), error,
          log](size_t index) -> absl::StatusOr<std::optional<input::ArrowStream>> {
    if (index > 0) return std::nullopt;
    ArrowArrayStream stream = ExportStream(arrays, error, log);
    return input::ArrowStream::Open(input::Owned(stream));
  };
}

input::ArrowOptions AllColumns(const ArrowData& table, const table::ColumnChoice& choice) {
  std::vector<std::string> names;
  names.reserve(table.children.size());
  for (const ArrowData& column : table.children) names.push_back(column.name);
  return {.columns = table::ChooseColumns(names, choice, {}).value()};
}

absl::StatusOr<std::vector<std::string>> ReadArrow(input::ArrowStreams streams,
                                                   input::ArrowOptions options, int threads) {
  CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<input::Source> source,
                            OpenArrowSource(std::move(streams), std::move(options)));
  std::mutex mutex;
  std::vector<std::string> elements;
  const auto sink = [&](const input::Batch& batch) {
    const std::scoped_lock lock(mutex);
    for (size_t i = 0; i < batch.elements.size(); ++i) {
      elements.resize(std::max<size_t>(elements.size(), batch.origins[i]));
      elements[batch.origins[i] - 1] = batch.elements[i];
    }
    return absl::OkStatus();
  };
  CURVESUM_ASSIGN_OR_RETURN(
      const input::ReadResult result,
      source->Read({.threads = threads, .origins = true}, [&] { return sink; }));
  if (result.elements != elements.size()) return absl::InternalError("the count is wrong");
  return elements;
}

}  // namespace curvesum::testing
