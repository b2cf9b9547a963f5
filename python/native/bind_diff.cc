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
#include "curvesum/base/status.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/spooled_source.h"
#include "curvesum/python/native/arrow_input.h"
#include "curvesum/python/native/binding.h"
#include "curvesum/python/native/collector.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/verify/config/config.h"
#include "curvesum/verify/diff/diff.h"
#include "curvesum/verify/diff/sketching.h"
#include "curvesum/verify/job/job.h"
#include "curvesum/verify/manifest/digest.h"
#include "curvesum/verify/manifest/digest_operand.h"
#include "curvesum/verify/sides/remote/shards.h"
#include "curvesum/verify/sides/sketch_side.h"
#include "curvesum/verify/sides/source_side.h"
#include "nanobind/stl/pair.h"
#include "nanobind/stl/string_view.h"

namespace curvesum::python {
namespace {

using verify::DescribedSketch;

template <typename Value>
Value Member(nb::handle object, const char* name) {
  return nb::cast<Value>(object.attr(name));
}

// A table that Python holds. `rows` gives its _arrow.Input, once the job has decided on the
// options. It is made and destroyed with the GIL, and used without.
class HeldTable final : public input::Dataset {
 public:
  explicit HeldTable(nb::handle side)
      : name_(TextOf(side.attr("name"))),
        rows_(side.attr("rows")),
        spool_(Member<bool>(side, "spool")) {}

  std::string name() const override { return name_; }
  input::DatasetInfo Describe() const override { return {input::DatasetInfo::Kind::kMemory}; }

  absl::StatusOr<std::unique_ptr<input::Source>> Open(const input::InputOptions& options,
                                                      int /*threads*/) override {
    CURVESUM_RETURN_IF_ERROR(WithGil(
        [&] { input_.emplace(rows_(nb::cast(options, nb::rv_policy::copy)), options.exact); }));
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<input::Source> source, input_->Open());
    return spool_ ? input::Spooled(std::move(source)) : std::move(source);
  }

 private:
  std::string name_;
  nb::object rows_;
  bool spool_;
  std::optional<ArrowInput> input_;
};

// A _sources.Side, read so that it can be opened without the GIL.
struct GivenSide {
  explicit GivenSide(nb::handle side)
      : name(TextOf(side.attr("name"))),
        flags(FlagsOf(side.attr("flags"))),
        shards(side.attr("shards")) {
    if (!side.attr("rows").is_none()) table = std::make_shared<HeldTable>(side);
    // Python's Sketch holds it, and never changes it.
    if (!side.attr("sketch").is_none()) sketch = Member<const DescribedSketch*>(side, "sketch");
  }

  // It is empty for a path or a URL.
  verify::Side Held() const {
    if (sketch != nullptr) return verify::SideOfSketch({sketch, [](const DescribedSketch*) {}});
    if (table == nullptr) return {};
    if (shards.is_none()) return verify::SideOfDataset(table);
    return verify::SideOfShards(table, std::bind_front(&GivenSide::AskShards, this));
  }

  absl::StatusOr<verify::Operand> Find(Control& control) const {
    if (table != nullptr) return verify::OperandOf(table, flags);
    return verify::FindOperand(name, {.flags = flags, .control = &control});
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
  input::Flags flags;
  nb::object shards;
  std::shared_ptr<HeldTable> table;
  const DescribedSketch* sketch = nullptr;
};

std::optional<Suite> SuiteNamed(const std::optional<std::string>& name) {
  return name ? std::optional(ValueOf(Suite::FromName(*name))) : std::nullopt;
}

// Logs a line of Control::Say, from any thread.
void Log(std::string_view line) {
  const nb::gil_scoped_acquire gil;
  try {
    nb::module_::import_("logging")
        .attr("getLogger")("curvesum")
        .attr("warning")("%s", InKeywords(nb::cast(Printable(line))));
  } catch (nb::python_error& error) {
    error.discard_as_unraisable("curvesum");
  }
}

// What Collector::Results gives, and whether to be quiet. With `tables` both sides are whole
// databases, and otherwise neither.
nb::tuple Diff(nb::handle left, nb::handle right, nb::handle shared, nb::handle settings,
               nb::handle config, bool tables) {
  const std::array<GivenSide, 2> given = {GivenSide(left), GivenSide(right)};
  verify::DiffArguments arguments = {
      .given = {.shared = FlagsOf(shared), .own = {given[0].flags, given[1].flags}}};
  for (const auto& [name, list] : nb::cast<nb::dict>(settings)) {
    const verify::DiffFlag& flag = *verify::DiffFlagNamed(nb::cast<std::string>(name));
    input::Words words;
    for (const nb::handle word : list) words.push_back(TextOf(word));
    Check(At(input::CommandName(flag.name), arguments.given.Add(flag, words)));
  }
  const auto path = config.is_none() ? std::nullopt : std::optional(TextOf(config));

  Collector collector;
  bool quiet = false;
  Check(WithoutGil([&]() -> absl::Status {
    Control control(SignalPoll(), Log);
    std::array<verify::Operand, 2> operands;
    for (const size_t side : {0, 1}) operands[side] = {given[side].name, {}, given[side].Held()};
    if (path) CURVESUM_RETURN_IF_ERROR(ReadConfig(*path, arguments, operands));
    CURVESUM_RETURN_IF_ERROR(FindSides(operands, arguments, {}, control));
    CURVESUM_ASSIGN_OR_RETURN(const verify::Job job,
                              verify::Job::Of(std::move(operands), std::move(arguments)));
    quiet = job.options().quiet && tables;
    if (job.has_many_tables() != tables) {
      return absl::InvalidArgumentError(
          tables ? "diff_tables compares whole databases, or folders of separate files: use diff "
                   "for one table"
                 : "diff compares one table: add #TABLE to the URL, pass a query, pass "
                   "one_table=True for a folder, or use diff_tables");
    }
    const auto diff = [&] { return verify::Diff(job, control, collector).status(); };
    // Otherwise each wait for each table would be watched, on a new thread.
    return tables ? control.Watch(diff) : diff();
  }));
  return nb::make_tuple(collector.Results(), quiet);
}

// The digest of a path or a URL, and the warnings.
nb::tuple DigestNamed(nb::handle side, const std::string& suite, int threads) {
  const GivenSide given(side);
  const MultisetSum empty =
      ValueOf(MultisetSum::Create(*SuiteNamed(suite), {.domain = given.flags.options().domain}));
  const verify::DigestResult result =
      ValueOf(WithoutGil([&]() -> absl::StatusOr<verify::DigestResult> {
        Control control(SignalPoll(), Log);
        CURVESUM_ASSIGN_OR_RETURN(verify::Operand found, given.Find(control));
        CURVESUM_ASSIGN_OR_RETURN(const verify::Job job,
                                  verify::Job::Of(std::move(found), verify::Job::Expand::kNothing));
        CURVESUM_ASSIGN_OR_RETURN(const verify::Operand operand, job.OpenTheOnlyTable());
        return DigestOperand(operand, empty,
                             {.threads = threads, .poll = [&] { return control.Check(); }});
      }));
  return nb::make_tuple(result.total.sum.digest().ToString(), ListOf(result.warnings));
}

nb::tuple MakeSketch(nb::handle side, const std::optional<std::string>& suite,
                     std::optional<uint64_t> capacity, int threads) {
  const GivenSide given(side);
  const verify::SketchOptions options = {SuiteNamed(suite), capacity, threads};
  verify::Sketched result = ValueOf(WithoutGil([&]() -> absl::StatusOr<verify::Sketched> {
    Control control(SignalPoll(), Log);
    CURVESUM_ASSIGN_OR_RETURN(const verify::Operand operand, given.Find(control));
    CURVESUM_ASSIGN_OR_RETURN(std::vector<verify::Sketched> all,
                              SketchOperand(operand, options, control));
    if (!all.front().sketch.table) return std::move(all.front());
    return absl::InvalidArgumentError(
        "this needs one table: add #TABLE to the URL, pass a query, or for a folder pass "
        "one_table=True");
  }));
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
  nb::class_<DescribedSketch>(module, "Sketch")
      .def_static("parse",
                  [](nb::handle bytes) { return ValueOf(DescribedSketch::Parse(TextOf(bytes))); })
      .def("serialize",
           [](const DescribedSketch& sketch) { return ToBytes(ValueOf(sketch.Serialize())); })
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
  module.def("diff", Diff, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("digest_named", DigestNamed);
  module.def("make_sketch", MakeSketch, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg());
  module.def("answer_for_shard", AnswerForShard);
}

}  // namespace curvesum::python
