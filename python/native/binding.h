// What the two halves of the module curvesum._native share. _native.pyi describes the module.

#ifndef CURVESUM_PYTHON_NATIVE_BINDING_H_
#define CURVESUM_PYTHON_NATIVE_BINDING_H_

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <memory>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace curvesum::python {

namespace nb = nanobind;

// Raises TypeError for kFailedPrecondition, and ValueError for any other failure. Needs the GIL.
inline void Check(const absl::Status& status) {
  if (status.ok()) return;
  // A message may quote bytes that are not UTF-8.
  const std::string_view text = status.message();
  const nb::object message =
      nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
  if (message.is_valid()) {
    PyErr_SetObject(absl::IsFailedPrecondition(status) ? PyExc_TypeError : PyExc_ValueError,
                    message.ptr());
  }
  throw nb::python_error();
}

template <typename T>
T ValueOf(absl::StatusOr<T> result) {
  Check(result.status());
  return *std::move(result);
}

// Takes the GIL back. Once the interpreter is exiting, Python before 3.14 ends a daemon thread that
// asks for it by unwinding the thread's stack, and nanobind's frames would then abort the process.
// So the thread sleeps for good instead, as it does in later versions.
inline void RetakeGil(PyThreadState* thread) {
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    for (;;) pause();
  }
}

template <typename Work>
auto WithoutGil(Work work) {
  const std::unique_ptr<PyThreadState, decltype(&RetakeGil)> released(PyEval_SaveThread(),
                                                                      RetakeGil);
  return work();
}

void BindArrow(nb::module_& module);

}  // namespace curvesum::python

#endif  // CURVESUM_PYTHON_NATIVE_BINDING_H_
