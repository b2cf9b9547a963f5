// The module, and its binding of //hash.
//
// Nothing here takes a lock. A Sum that threads may share is touched only with the GIL held, and
// work without the GIL goes into a private one. So a fork never finds a lock held.

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/bazel/usable_cpus.h"
#include "curvesum/bazel/version.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/python/native/binding.h"

namespace curvesum::python {
namespace {

nb::bytes ToBytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

[[noreturn]] void RaiseWrongType(std::string_view what, std::string_view wanted, nb::handle given) {
  const std::string message =
      absl::StrCat(what, " must be ", wanted, ", not ", Py_TYPE(given.ptr())->tp_name);
  throw nb::type_error(message.c_str());
}

// Both types are immutable, so the view needs no GIL for as long as the object lives. `what` gives
// the object's name for an error.
template <typename Name>
std::string_view BytesOf(nb::handle object, Name what) {
  PyObject* const raw = object.ptr();
  if (PyBytes_Check(raw)) {
    return {PyBytes_AS_STRING(raw), static_cast<size_t>(PyBytes_GET_SIZE(raw))};
  }
  if (!PyUnicode_Check(raw)) RaiseWrongType(what(), "bytes or str", object);
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(raw, &size);
  if (text == nullptr) throw nb::python_error();
  return {text, static_cast<size_t>(size)};
}

std::string_view BytesOf(nb::handle object, const char* what) {
  return BytesOf(object, [what] { return what; });
}

int64_t MultiplicityOf(nb::handle object) {
  if (PyIndex_Check(object.ptr()) == 0) RaiseWrongType("a multiplicity", "an int", object);
  int overflow = 0;
  const int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow != 0) throw nb::value_error("a multiplicity must fit in a signed 64-bit integer");
  if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return value;
}

Suite SuiteOf(nb::handle name) {
  if (!nb::isinstance<nb::str>(name)) RaiseWrongType("the suite", "a str", name);
  return ValueOf(Suite::FromName(BytesOf(name, "the suite")));
}

// Reads an iterable of bytes and str in chunks of a few milliseconds' work.
class Chunks {
 public:
  explicit Chunks(nb::handle iterable) : iterator_(nb::iter(iterable)) {}

  // Moves to the next chunk, if there is one. Raises KeyboardInterrupt after a Ctrl-C.
  bool Next() {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    index_ += views_.size();
    owners_.clear();
    views_.clear();
    bytes_ = 0;
    while (!ended_ && views_.size() < kElements && bytes_ < kBytes) {
      nb::object item = nb::steal(PyIter_Next(iterator_.ptr()));
      if (!item.is_valid()) {
        if (PyErr_Occurred() != nullptr) throw nb::python_error();
        ended_ = true;
        break;
      }
      const std::string_view view = BytesOf(
          item, [&] { return absl::StrCat("the element at index ", index_ + views_.size()); });
      views_.push_back(view);
      bytes_ += view.size();
      owners_.push_back(std::move(item));
    }
    return !views_.empty();
  }

  const std::vector<std::string_view>& views() const { return views_; }

  // Whether this chunk is the whole input, and too short to be worth giving up the GIL for.
  bool is_tiny() const { return ended_ && index_ == 0 && views_.size() <= 256 && bytes_ <= 16384; }

 private:
  static constexpr size_t kElements = 1 << 14;
  static constexpr size_t kBytes = 1 << 23;

  nb::iterator iterator_;
  std::vector<nb::object> owners_;
  std::vector<std::string_view> views_;
  size_t bytes_ = 0;
  size_t index_ = 0;
  bool ended_ = false;
};

// Adds all the elements to `set`, or none. `make_empty` gives a Sum with its suite and options.
void Update(Multiset& set, nb::handle elements, nb::handle make_empty) {
  Chunks chunks(elements);
  if (!chunks.Next()) return;
  if (chunks.is_tiny()) return set.AddAll(chunks.views());
  const nb::object owner = make_empty();
  auto& scratch = nb::cast<Multiset&>(owner);
  do {
    WithoutGil([&] { scratch.AddAll(chunks.views()); });
  } while (chunks.Next());
  Check(set.Merge(scratch.digest()));
}

nb::bytes PointOf(const CurveHasher& hasher, nb::handle message, bool uniform) {
  const std::string_view bytes = BytesOf(message, "the message");
  return ToBytes((uniform ? hasher.HashToCurve(bytes) : hasher.EncodeToCurve(bytes)).Encode());
}

nb::list PointsOf(const CurveHasher& hasher, nb::handle messages, bool uniform) {
  nb::list points;
  for (Chunks chunks(messages); chunks.Next();) {
    const PointBatch batch = WithoutGil([&] {
      return uniform ? hasher.HashToCurveBatch(chunks.views())
                     : hasher.EncodeToCurveBatch(chunks.views());
    });
    for (size_t i = 0; i < batch.size(); ++i) points.append(ToBytes(batch.bytes(i)));
  }
  return points;
}

void BindSum(nb::module_& module) {
  const auto any = nb::arg().none();
  nb::class_<Multiset>(module, "Sum")
      .def(
          "__init__",
          [](Multiset* self, nb::handle suite, nb::handle domain, bool constant_time) {
            const MultisetOptions options = {std::string(BytesOf(domain, "the domain")),
                                             constant_time};
            new (self) Multiset(ValueOf(Multiset::Create(SuiteOf(suite), options)));
          },
          any, any, nb::arg())
      .def(
          "add",
          [](Multiset& set, nb::handle element, nb::handle multiplicity) {
            const int64_t times = MultiplicityOf(multiplicity);
            set.Add(BytesOf(element, "an element"), times);
          },
          any, any)
      .def(
          "remove",
          [](Multiset& set, nb::handle element, nb::handle multiplicity) {
            const int64_t times = MultiplicityOf(multiplicity);
            set.Remove(BytesOf(element, "an element"), times);
          },
          any, any)
      .def("update", Update, any, nb::arg())
      .def("merge",
           [](Multiset& set, std::string_view digest, bool subtract) {
             const Digest other = ValueOf(Digest::Parse(digest));
             Check(subtract ? set.Subtract(other) : set.Merge(other));
           })
      .def("digest", [](const Multiset& set) { return set.digest().ToString(); });
}

void BindHash(nb::module_& module) {
  const auto any = nb::arg().none();
  module.attr("VERSION") = kVersion;
  module.attr("DEFAULT_SUITE") = Suite().name();
  module.def("usable_cpus", UsableCpus);
  module.def("full_suite_name", [](nb::handle name) { return SuiteOf(name).name(); }, any);
  module.def(
      "parse_digest",
      [](nb::handle text) {
        if (!nb::isinstance<nb::str>(text)) RaiseWrongType("a digest's text", "a str", text);
        return ValueOf(Digest::Parse(BytesOf(text, "a digest's text"))).ToString();
      },
      any);
  BindSum(module);
  nb::class_<CurveHasher>(module, "CurveHasher")
      .def(
          "__init__",
          [](CurveHasher* self, nb::handle suite, nb::handle dst) {
            new (self)
                CurveHasher(ValueOf(CurveHasher::Create(SuiteOf(suite), BytesOf(dst, "dst"))));
          },
          any, any)
      .def("point", PointOf)
      .def("points", PointsOf, any, nb::arg());
}

}  // namespace
}  // namespace curvesum::python

NB_MODULE(_native, module) {
  // Objects that a daemon thread or a cache holds at exit are no leak of ours.
  nanobind::set_leak_warnings(false);
  curvesum::python::BindHash(module);
  curvesum::python::BindArrow(module);
}
