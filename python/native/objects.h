// Reads Python's bytes and str, and iterables of them.

#ifndef CURVESUM_PYTHON_NATIVE_OBJECTS_H_
#define CURVESUM_PYTHON_NATIVE_OBJECTS_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/hash/suite.h"
#include "curvesum/python/native/binding.h"

namespace curvesum::python {

[[noreturn]] inline void RaiseWrongType(std::string_view what, std::string_view wanted,
                                        nb::handle given) {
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

inline std::string_view BytesOf(nb::handle object, const char* what) {
  return BytesOf(object, [what] { return what; });
}

inline Suite SuiteOf(nb::handle name) {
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

}  // namespace curvesum::python

#endif  // CURVESUM_PYTHON_NATIVE_OBJECTS_H_
