// The bytes of the values that two ends of a diff exchange. A change to them needs a new
// kProtocolVersion.

#ifndef CURVESUM_VERIFY_SIDES_REMOTE_WIRE_H_
#define CURVESUM_VERIFY_SIDES_REMOTE_WIRE_H_

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <limits>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/hash/suite.h"
#include "curvesum/input/adjusted_source.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/source.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/type_names.h"
#include "curvesum/verify/job/recipe.h"
#include "curvesum/verify/sides/passes.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

namespace wire {

template <typename T, typename Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

// Each of these lists the members of a structure, for a Writer and a Reader alike.
void Members(auto& visit, Is<Fingerprint> auto& x) { visit.Raw(x.words); }
void Members(auto& visit, Is<table::OwnType> auto& x) { visit(x.type, x.integer, x.float_bits); }
void Members(auto& visit, Is<input::SourceColumn> auto& x) {
  visit(x.name, x.given_type, x.own_type, x.position);
}
void Members(auto& visit, Is<input::NotCompared> auto& x) { visit(x.kind, x.name, x.uncovered); }
void Members(auto& visit, Is<input::Schema> auto& x) {
  visit(x.is_table, x.columns, x.key, x.origins.unit, x.origins.files, x.not_compared,
        x.doubtful_header);
}
void Members(auto& visit, Is<input::DatasetInfo> auto& x) {
  visit(x.kind, x.extension, x.refusal, x.partition_columns, x.separate_files, x.all_are_tables);
}
void Members(auto& visit, Is<input::TableOutline> auto& x) {
  visit(x.name, x.columns, x.suffix, x.schema, x.on_path, x.late, x.is_file);
}
void Members(auto& visit, Is<input::TableList> auto& x) {
  visit(x.tables, x.not_compared, x.incomplete, x.narrow);
}
void Members(auto& visit, Is<input::Adjustment::Column> auto& x) { visit(x.kept, x.carried_type); }
void Members(auto& visit, Is<Recipe> auto& x) {
  ForEachFlag([&](std::string_view /*name*/, auto& value) { visit(value); }, x);
  visit(x.input.table.choice.may_be_absent, x.input.json.quote_strings_except, x.input.narrow,
        x.input.one_line_end);
}
void Members(auto& visit, Is<GivenFlags> auto& x) { visit(x.recipe, x.names); }
void Members(auto& visit, Is<StoredSketch> auto& x) {
  visit(x.suite, x.domain, x.cells, x.recipe, x.has_schema, x.is_table);
}
void Members(auto& visit, Is<ScanSettings> auto& x) {
  visit(x.suite, x.domain, x.adjustment.columns, x.memory.total, x.threads);
}
void Members(auto& visit, Is<ScanResult> auto& x) {
  visit(x.digest, x.elements, x.warnings, x.unseen_columns);
}
void Members(auto& visit, Is<Partition> auto& x) { visit(x.bits, x.index); }
void Members(auto& visit, Is<Occurrences> auto& x) {
  visit(x.copies, x.origins[0], x.origins[1], x.origins[2], x.origins[3]);
}
void Members(auto& visit, Is<SimilarRow> auto& x) { visit(x.common_values, x.fingerprint); }
void Members(auto& visit, Is<RowHashes> auto& x) { visit(x.columns, x.key, x.hashes); }
void Members(auto& visit, Is<Checksum> auto& x) { visit(x.elements, x.sum); }

template <typename T>
concept Optional = requires(T value) { value.has_value(); };
template <typename T>
concept Pair = requires(T value) { value.second; };

// Numbers are varints, and a string or a list follows its length.
class Writer {
 public:
  void operator()(const auto&... values) { (Put(values), ...); }
  void Raw(const auto& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }

  std::string bytes;

 private:
  template <typename T>
  void Put(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      std::array<char, record::kMaxVarintBytes> room = {};
      bytes.append(room.data(), record::WriteVarint(static_cast<uint64_t>(value), room.data()));
    } else if constexpr (std::is_same_v<T, Suite>) {
      Put(value.name());
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      Put(value.size());
      bytes += value;
    } else if constexpr (Optional<T>) {
      Put(value.has_value());
      if (value) Put(*value);
    } else if constexpr (Pair<T>) {
      (*this)(value.first, value.second);
    } else if constexpr (std::ranges::range<T>) {
      Put(value.size());
      for (const auto& item : value) Put(item);
    } else {
      Members(*this, value);
    }
  }
};

// After a fault it reads zeros. A string_view that it gives points into the bytes.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  void operator()(auto&... values) { (Get(values), ...); }
  void Raw(auto& value) { Take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value); }

  bool failed() const { return failed_; }
  std::string_view rest() const { return rest_; }

 private:
  // No list of anything large is longer, so a short message cannot take much memory.
  static constexpr uint64_t kMostLargeItems = 1 << 18;

  std::string_view Take(uint64_t size) {
    failed_ |= size > rest_.size();
    return failed_ ? std::string_view() : std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  uint64_t Number(uint64_t most) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::string_view byte = Take(1);
      if (byte.empty()) return 0;
      value |= uint64_t{byte[0] & 0x7fU} << shift;
      if ((byte[0] & 0x80) != 0) continue;
      if (value <= most) return value;
      break;
    }
    failed_ = true;
    return 0;
  }

  template <typename T>
  static constexpr uint64_t Most() {
    if constexpr (std::is_same_v<T, ValueType>) {
      return record::kTypeNames.size() - 1;
    } else if constexpr (std::is_same_v<T, input::Format>) {
      return input::kFormatNames.size() - 1;
    } else if constexpr (std::is_same_v<T, input::Origins::Unit>) {
      return static_cast<uint64_t>(T::kNone);
    } else if constexpr (std::is_same_v<T, input::DatasetInfo::Kind>) {
      return static_cast<uint64_t>(T::kDatabase);
    } else {
      return sizeof(T) == sizeof(uint64_t) ? UINT64_MAX
                                           : static_cast<uint64_t>(std::numeric_limits<T>::max());
    }
  }

  template <typename T>
  void Get(T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      value = static_cast<T>(Number(Most<T>()));
    } else if constexpr (std::is_same_v<T, Suite>) {
      const absl::StatusOr<Suite> suite = Suite::FromName(Take(Number(UINT64_MAX)));
      failed_ |= !suite.ok();
      value = suite.value_or(Suite());
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      value = Take(Number(UINT64_MAX));
    } else if constexpr (Optional<T>) {
      value.reset();
      if (Number(1) != 0) Get(value.emplace());
    } else if constexpr (Pair<T>) {
      (*this)(value.first, value.second);
    } else if constexpr (std::ranges::range<T>) {
      using Item = typename T::value_type;
      value.clear();
      for (uint64_t count =
               Number(std::is_trivially_copyable_v<Item> ? rest_.size() : kMostLargeItems);
           count > 0 && !failed_; --count) {
        Item item = {};
        Get(item);
        value.insert(value.end(), std::move(item));
      }
    } else {
      Members(*this, value);
    }
  }

  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace wire

std::string Encode(const auto&... values) {
  wire::Writer writer;
  writer(values...);
  return std::move(writer.bytes);
}

inline absl::Status MalformedMessage() {
  return absl::DataLossError("the other end sent a malformed message");
}

absl::Status Decode(std::string_view bytes, auto&... values) {
  wire::Reader reader(bytes);
  reader(values...);
  return !reader.failed() && reader.rest().empty() ? absl::OkStatus() : MalformedMessage();
}

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_REMOTE_WIRE_H_
