#ifndef CURVESUM_BASE_INTERFACE_H_
#define CURVESUM_BASE_INTERFACE_H_

namespace curvesum {

// The base of a class that is used through a pointer or a reference, and so is never copied.
class Interface {
 public:
  Interface() = default;
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  virtual ~Interface() = default;
};

}  // namespace curvesum

#endif  // CURVESUM_BASE_INTERFACE_H_
