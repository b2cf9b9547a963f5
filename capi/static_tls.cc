// Lets libcurvesum.so report that memory has run out, even if it was loaded by dlopen.
//
// glibc allocates such a library's thread-local variables when a thread first uses them, and ends
// the process if it cannot. The C++ runtime first uses its own to throw std::bad_alloc. One
// reference of the initial-exec kind makes the loader reserve them all for every thread instead.

#if defined(__GLIBCXX__)
namespace curvesum::capi {

// std::__once_callable, which is among the runtime's thread-local variables.
extern __thread void* runtime_variable asm("_ZSt15__once_callable")
    __attribute__((tls_model("initial-exec")));

__attribute__((used, retain)) void* UseRuntimeVariable() { return runtime_variable; }

}  // namespace curvesum::capi
#endif
