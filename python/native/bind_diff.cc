// The binding of diffs and sketches.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/json_cursor.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/spooled_source.h"
#include "curvesum/python/native/arrow_input.h"
#include "curvesum/python/native/binding.h"
#include "curvesum/python/native/collector.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/verify/diff/diff.h"
#include "curvesum/verify/diff/sketching.h"
#include "curvesum/verify/diff/tables.h"
#include "curvesum/verify/job/readings.h"
#include "curvesum/verify/manifest/digest.h"
#include "curvesum/verify/manifest/json_input.h"
#include "curvesum/verify/sides/remote/shards.h"
#include "curvesum/verify/sides/remote/ssh.h"
#include "curvesum/verify/sides/sketch_side.h"
#include "curvesum/verify/sides/source_side.h"
#include "nanobind/stl/pair.h"
#include "nanobind/stl/string_view.h"

namespace curvesum::python {
namespace {

using verify::DescribedSketch;

std::string TextOf(nb::handle bytes) {
  return {nb::cast<nb::bytes>(bytes).c_str(), nb::cast<nb::bytes>(bytes).size()};
}

template <typename Value>
Value Member(nb::handle object, const char* name) {
  return nb::cast<Value>(object.attr(name));
}

// A _sources.Side, read so that it can be opened without the GIL.
struct GivenSide {
  explicit GivenSide(nb::handle side)
      : name(TextOf(side.attr("name"))),
        spool(Member<bool>(side, "spool")),
        shards(side.attr("shards")) {
    Check(At("options", ParseJson(Member<std::string>(side, "flags"), [&](const JsonCursor& json) {
               flags = verify::ReadGivenFlags(json);
             })));
    for (const std::string& flag : Member<std::vector<std::string>>(side, "shared"))
      flags.shared.insert(flag);
    if (!side.attr("rows").is_none()) rows.emplace(side.attr("rows"));
    // Python's Sketch holds it, and never changes it.
    if (!side.attr("sketch").is_none()) sketch = Member<const DescribedSketch*>(side, "sketch");
  }

  absl::StatusOr<std::unique_ptr<verify::Side>> Open(const verify::SshOptions& ssh,
                                                     verify::MemoryLimits memory,
                                                     Control& control) const {
    if (sketch != nullptr) return verify::SideOfSketch({sketch, [](const DescribedSketch*) {}});
    if (!rows) return OpenSide(name, flags, {}, ssh, memory, control);
    if (!shards.is_none()) {
      CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<input::Source> no_rows, rows->Open());
      return verify::SideOfShards(no_rows->schema(),
                                  [this](const std::string& request, const auto& take) {
                                    return AskShards(request, take);
                                  });
    }
    const auto open = [this](const input::InputOptions&, int /*threads*/) {
      absl::StatusOr<std::unique_ptr<input::Source>> source = rows->Open();
      if (source.ok() && spool) source = input::Spooled(*std::move(source));
      return source;
    };
    return std::make_unique<verify::SourceSide>(open, /*needs_calling_thread=*/true, control);
  }

  absl::Status AskShards(const std::string& request,
                         const std::function<absl::Status(std::string_view)>& take) const {
    absl::Status status;
    CURVESUM_RETURN_IF_ERROR(WithGil([&] {
      for (const nb::handle answer : shards(ToBytes(request))) {
        if (status = take(TextOf(answer)); !status.ok()) break;
      }
    }));
    return status;
  }

  std::string name;
  verify::GivenFlags flags;
  bool spool;
  nb::object shards;
  std::optional<ArrowInput> rows;
  const DescribedSketch* sketch = nullptr;
};

std::optional<Suite> SuiteNamed(const std::optional<std::string>& name) {
  return name ? std::optional(ValueOf(Suite::FromName(*name))) : std::nullopt;
}

// What Collector::Results gives. With `tables` both sides are whole databases, and otherwise
// neither.
nb::list Diff(nb::handle left, nb::handle right, nb::handle settings, bool tables) {
  const std::array<GivenSide, 2> given = {GivenSide(left), GivenSide(right)};
  verify::DiffOptions options = {
      .suite = SuiteNamed(Member<std::optional<std::string>>(settings, "suite")),
      .key = Member<std::vector<std::string>>(settings, "key"),
      .limit = Member<std::optional<uint64_t>>(settings, "limit"),
      .as_is = Member<bool>(settings, "as_is"),
      .memory = {Member<size_t>(settings, "max_memory")},
      .threads = Member<std::optional<int>>(settings, "threads")};
  if (!settings.attr("domain").is_none()) options.domain = TextOf(settings.attr("domain"));
  const verify::SshOptions ssh = {Member<std::optional<std::string>>(settings, "rsh"),
                                  Member<std::string>(settings, "remote_program")};
  Collector collector;
  Check(WithoutGil([&]() -> absl::Status {
    Control control(SignalPoll());
    std::array<verify::DiffSide, 2> sides;
    for (const size_t side : {0, 1}) sides[side] = {given[side].name, nullptr, given[side].flags};
    CURVESUM_RETURN_IF_ERROR(OpenBothSides(sides, control, [&](size_t side) {
      CURVESUM_ASSIGN_OR_RETURN(sides[side].side, given[side].Open(ssh, options.memory, control));
      return absl::OkStatus();
    }));
    if (HaveManyTables(sides) != tables) {
      return absl::InvalidArgumentError(
          tables ? "diff_tables compares whole databases, or folders of separate files: use diff "
                   "for one table"
                 : "diff compares one table: add #TABLE to the URL, pass a query, pass "
                   "one_table=True for a folder, or use diff_tables");
    }
    return tables ? DiffTables(sides, options, control, collector).status()
                  : verify::Diff(sides, options, control, collector).status();
  }));
  return collector.Results();
}

absl::Status NeedsOneTable() {
  return absl::InvalidArgumentError(
      "this needs one table: add #TABLE to the URL, pass a query, or for a folder pass "
      "one_table=True");
}

// The digest of a path or a URL, and the warnings.
nb::tuple DigestNamed(nb::handle side, const std::string& suite, int threads) {
  const GivenSide given(side);
  const MultisetSum empty =
      ValueOf(MultisetSum::Create(*SuiteNamed(suite), {.domain = given.flags.recipe.domain}));
  const verify::DigestResult result =
      ValueOf(WithoutGil([&]() -> absl::StatusOr<verify::DigestResult> {
        Control control(SignalPoll());
        absl::StatusOr<std::unique_ptr<input::Dataset>> dataset =
            input::Dataset::Find(given.name, FindingByName(given.flags, {}, &control));
        const absl::StatusOr<verify::GivenFlags> flags =
            dataset.ok() ? WithReadableFormatOf(given.flags, given.name, (*dataset)->Describe())
                         : dataset.status();
        if (!flags.ok()) return At(input::InputName(given.name), flags.status());
        const verify::Recipe& recipe = flags->recipe;
        if (verify::HasManyTables((*dataset)->kind(), recipe.input)) return NeedsOneTable();
        CURVESUM_ASSIGN_OR_RETURN(const std::vector<verify::Reading> readings,
                                  ReadingsOf(*std::move(dataset), recipe));
        return DigestReading(readings[0], empty,
                             {.threads = threads, .poll = [&] { return control.Check(); }});
      }));
  return nb::make_tuple(result.total.sum.digest().ToString(), ListOf(result.warnings));
}

nb::tuple MakeSketch(nb::handle side, const std::optional<std::string>& suite,
                     std::optional<uint64_t> capacity, int threads) {
  const GivenSide given(side);
  const verify::SketchOptions options = {given.flags, SuiteNamed(suite), capacity, threads};
  Control control(SignalPoll());
  verify::Sketched result = given.rows
                                ? given.rows->Run([&](input::Source& source) {
                                    return SketchSource(source, options, control);
                                  })
                                : std::move(ValueOf(WithoutGil([&] {
                                              return SketchNamed(given.name, {}, options, control);
                                            })).front());
  if (result.sketch.table) Check(NeedsOneTable());
  return nb::make_tuple(std::move(result.sketch), ListOf(result.warnings));
}

nb::bytes AnswerForShard(nb::handle rows, nb::handle request) {
  const ArrowInput input(rows);
  const std::string bytes = TextOf(request);
  return ToBytes(ValueOf(WithoutGil([&]() -> absl::StatusOr<std::string> {
    Control control(SignalPoll());
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<input::Source> source, input.Open());
    return verify::AnswerForShard(std::move(source), bytes, control);
  })));
}

}  // namespace

void BindDiff(nb::module_& module) {
  module.attr("DEFAULT_MEMORY") = verify::kDefaultMemory;
  module.attr("LEAST_MEMORY") = verify::kLeastMemory;
  module.attr("MOST_MEMORY") = verify::kMostMemory;
  nb::class_<DescribedSketch>(module, "Sketch")
      .def_static("parse",
                  [](nb::handle bytes) { return ValueOf(DescribedSketch::Parse(TextOf(bytes))); })
      .def("serialize",
           [](const DescribedSketch& sketch) {
             return ToBytes(ValueOf(sketch.contents.Serialize()));
           })
      .def("comparable_bytes",
           [](const DescribedSketch& sketch) { return ToBytes(ValueOf(sketch.ComparableBytes())); })
      .def("plus",
           [](DescribedSketch sketch, const DescribedSketch& other) {
             Check(sketch.Merge(other));
             return sketch;
           })
      .def("digest",
           [](const DescribedSketch& sketch) { return sketch.contents.sum.digest().ToString(); })
      .def("elements", [](const DescribedSketch& sketch) { return sketch.contents.table.total(); })
      .def("capacity", [](const DescribedSketch& sketch) {
        return sketch::CapacityOf(sketch.contents.table.size());
      });
  module.def("diff", Diff);
  module.def("digest_named", DigestNamed);
  module.def("make_sketch", MakeSketch, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg());
  module.def("answer_for_shard", AnswerForShard);
}

}  // namespace curvesum::python
