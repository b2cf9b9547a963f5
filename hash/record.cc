#include "curvesum/hash/record.h"

#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/hash/internal/record_layout.h"
#include "curvesum/hash/internal/spelling.h"

namespace curvesum {
namespace {

using internal::kSpellingRoom;

constexpr std::string_view kOutOfRange = "it lies outside the years 1 to 9999";

}  // namespace

// Returns whether the value has a spelling.
template <typename Spell>
bool Record::AddSpelled(std::string_view name, size_t room, Spell spell) {
  std::string buffer(room, '\0');
  const char* end = spell(buffer.data());
  if (end != nullptr) AddText(name, {buffer.data(), end});
  return end != nullptr;
}

void Record::Fail(std::string_view name, std::string_view problem) {
  first_error_.Update(absl::InvalidArgumentError(absl::StrCat("column '", name, "': ", problem)));
}

Record& Record::AddNull(std::string_view name) {
  names_.emplace_back(name);
  values_.emplace_back();
  return *this;
}

Record& Record::AddText(std::string_view name, std::string_view text, ValueType type) {
  if (type == ValueType::kText) {
    names_.emplace_back(name);
    values_.emplace_back(text);
  } else if (!AddSpelled(name, text.size() + internal::kRespellingRoom,
                         std::bind_front(internal::Respell, type, text))) {
    Fail(name, internal::NotOfType(type, text).message());
  }
  return *this;
}

Record& Record::AddBool(std::string_view name, bool value) {
  return AddText(name, internal::SpellBool(value));
}

Record& Record::AddNumber(std::string_view name, double value) {
  AddSpelled(name, kSpellingRoom, [=](char* out) { return internal::SpellFloat(value, out); });
  return *this;
}

Record& Record::AddNumber(std::string_view name, float value) {
  AddSpelled(name, kSpellingRoom, [=](char* out) { return internal::SpellFloat(value, out); });
  return *this;
}

Record& Record::AddDate(std::string_view name, int64_t days) {
  if (!AddSpelled(name, kSpellingRoom, std::bind_front(internal::SpellDate, days))) {
    Fail(name, kOutOfRange);
  }
  return *this;
}

Record& Record::AddTimestamp(std::string_view name, int64_t seconds, int64_t nanoseconds) {
  constexpr int64_t kBillion = 1'000'000'000;
  const int64_t borrow = nanoseconds % kBillion < 0 ? 1 : 0;
  const auto fraction = static_cast<uint32_t>(nanoseconds % kBillion + borrow * kBillion);
  if (__builtin_add_overflow(seconds, nanoseconds / kBillion - borrow, &seconds) ||
      !AddSpelled(name, kSpellingRoom,
                  std::bind_front(internal::SpellTimestamp, seconds, fraction))) {
    Fail(name, kOutOfRange);
  }
  return *this;
}

absl::StatusOr<std::string> Record::Encode() const {
  if (!first_error_.ok()) return first_error_;
  const absl::StatusOr<std::vector<internal::FieldWriter>> fields = internal::LayOutRecord(names_);
  if (!fields.ok()) return fields.status();
  std::string bytes;
  for (const internal::FieldWriter& field : *fields) {
    const std::optional<std::string>& value = values_[field.column()];
    const size_t start = bytes.size();
    bytes.resize(start + field.room() + (value ? value->size() : 0));
    const char* end = value ? field.Write(*value, &bytes[start]) : field.WriteNull(&bytes[start]);
    bytes.resize(end - bytes.data());
  }
  return bytes;
}

}  // namespace curvesum
