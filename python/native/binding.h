// What the parts of the module curvesum._native share. _native.pyi describes the module.

#ifndef CURVESUM_PYTHON_NATIVE_BINDING_H_
#define CURVESUM_PYTHON_NATIVE_BINDING_H_

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/hash/multiset_workspace.h"
#include "curvesum/input/options/flags.h"

namespace curvesum::python {

namespace nb = nanobind;

// The Python exception that the last failed WithGil on this thread caught.
inline thread_local std::exception_ptr held_exception;

inline PyObject* ExceptionFor(const absl::Status& status) {
  if (absl::IsFailedPrecondition(status)) return PyExc_TypeError;
  if (absl::IsAlreadyExists(status)) return PyExc_FileExistsError;
  if (absl::IsNotFound(status)) return PyExc_FileNotFoundError;
  if (absl::IsPermissionDenied(status)) return PyExc_PermissionError;
  if (absl::IsUnavailable(status)) return PyExc_ConnectionError;
  return absl::IsResourceExhausted(status) ? PyExc_MemoryError : PyExc_ValueError;
}

// `text` with Python's keywords in place of the command's flags. Needs the GIL.
inline nb::object InKeywords(nb::handle text) {
  return nb::module_::import_("curvesum._wording").attr("in_keywords")(text);
}

// Raises the exception for a failure. Needs the GIL.
inline void Check(const absl::Status& status) {
  if (held_exception != nullptr) std::rethrow_exception(std::exchange(held_exception, nullptr));
  if (status.ok()) return;
  const std::string_view text = status.message();
  // A Ctrl-C that lands in a producer written in Python comes back as the text of a traceback.
  if (absl::StrContains(text, "the Arrow stream failed") &&
      absl::StripTrailingAsciiWhitespace(text).ends_with("\nKeyboardInterrupt")) {
    PyErr_SetNone(PyExc_KeyboardInterrupt);
    throw nb::python_error();
  }
  // A message may quote bytes that are not UTF-8.
  const nb::object message =
      nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
  if (message.is_valid()) PyErr_SetObject(ExceptionFor(status), InKeywords(message).ptr());
  throw nb::python_error();
}

template <typename T>
T ValueOf(absl::StatusOr<T> result) {
  Check(result.status());
  return *std::move(result);
}

[[noreturn]] inline void SleepForGood() {
  for (;;) pause();
}

// Takes the GIL back. Once the interpreter is exiting, Python before 3.14 ends a daemon thread that
// asks for it by unwinding the thread's stack, and nanobind's frames would then abort the process.
// So the thread sleeps for good instead, as it does in later versions. So it does if the
// interpreter has gone, and its state with it.
inline void RetakeGil(PyThreadState* thread) {
  if (thread == nullptr) SleepForGood();
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    SleepForGood();
  }
}

template <typename Work>
auto WithoutGil(Work work) {
  const std::unique_ptr<PyThreadState, decltype(&RetakeGil)> released(PyEval_SaveThread(),
                                                                      RetakeGil);
  return work();
}

// Calls Python from within WithoutGil, on the same thread. An exception becomes a status that stops
// the work, and Check raises it again.
template <typename Work>
absl::Status WithGil(Work work) {
  RetakeGil(PyGILState_GetThisThreadState());
  absl::Status status;
  try {
    work();
  } catch (const std::exception&) {
    held_exception = std::current_exception();
    status = absl::CancelledError();
  }
  PyEval_SaveThread();
  return status;
}

// A poll for work without the GIL, which fails after a Ctrl-C. Taking the GIL from another thread
// can cost 5 ms, so it looks only now and then.
inline std::function<absl::Status()> SignalPoll() {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval(50);
  return [due = Clock::now() + kInterval]() mutable {
    if (Clock::now() < due) return absl::OkStatus();
    const absl::Status status = WithGil([] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    });
    due = Clock::now() + kInterval;
    return status;
  };
}

// What Python calls a Sum: a sum, and the elements that were added since it was last needed.
class RunningSum {
 public:
  explicit RunningSum(const MultisetSum& start) : sum_(start), workspace_(start) {}

  MultisetSum Empty() const { return sum_.Empty(); }
  MultisetWorkspace& workspace() { return workspace_; }
  MultisetSum& Settled() {
    workspace_.MoveInto(sum_);
    return sum_;
  }
  // For merging, which need not wait for the workspace.
  MultisetSum& partial() { return sum_; }

 private:
  MultisetSum sum_;
  MultisetWorkspace workspace_;
};

inline nb::bytes ToBytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

inline std::string TextOf(nb::handle bytes) {
  return {nb::cast<nb::bytes>(bytes).c_str(), nb::cast<nb::bytes>(bytes).size()};
}

// For the words of each flag by its name, as _options.py gives them.
input::Flags FlagsOf(nb::handle words);

void BindOptions(nb::module_& module);
void BindArrow(nb::module_& module);
void BindDiff(nb::module_& module);
void BindOprf(nb::module_& module);
void BindPseudonyms(nb::module_& module);

}  // namespace curvesum::python

#endif  // CURVESUM_PYTHON_NATIVE_BINDING_H_
