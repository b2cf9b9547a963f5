#ifndef CURVESUM_VERIFY_SQL_NATIVE_TYPE_H_
#define CURVESUM_VERIFY_SQL_NATIVE_TYPE_H_

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace curvesum::verify {

// A type as its engine declares it, such as `decimal(10,2) unsigned`.
struct NativeType {
  explicit NativeType(std::string_view native = "");

  // One of those in parentheses.
  double Number(size_t i, double otherwise) const {
    return i < numbers.size() ? numbers[i] : otherwise;
  }
  bool IsAny(std::initializer_list<std::string_view> names) const;
  bool is_unsigned() const;

  // These are for PostgreSQL and MySQL, and give none for another kind of type.
  std::optional<int> IntegerBits() const;
  // Of the types such as `mediumtext` and `blob`, by that ending.
  std::optional<double> MysqlBytes(std::string_view ending) const;

  // Of MySQL's ENUM or SET.
  std::vector<std::string> Members() const;

  std::string declared;
  std::string text;  // In lower case.
  std::string name;  // Its first words.
  std::vector<double> numbers;
  bool is_array;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SQL_NATIVE_TYPE_H_
