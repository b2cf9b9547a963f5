#include "curvesum/hash/record.h"

#include <functional>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/text.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/spelling.h"

namespace curvesum {
namespace {

using record::kSpellingRoom;

constexpr std::string_view kOutOfRange = "its year has more than seven digits";

}  // namespace

// Returns false if the value cannot be written as text of its type.
template <typename Spell>
bool Record::AddSpelled(std::string_view name, size_t room, Spell spell) {
  std::string buffer(room, '\0');
  const char* end = spell(buffer.data());
  if (end != nullptr) AddText(name, {buffer.data(), end});
  return end != nullptr;
}

void Record::AddField(std::string_view name, std::optional<std::string_view> value) {
  values_.emplace_back(value);
  absl::Cleanup undo = [this] { values_.pop_back(); };  // in case the name cannot be allocated
  names_.emplace_back(name);
  std::move(undo).Cancel();
}

void Record::Fail(std::string_view name, std::string_view problem) {
  first_error_.Update(
      absl::InvalidArgumentError(absl::StrCat("column ", Quoted(name), ": ", problem)));
}

Record& Record::AddNull(std::string_view name) {
  AddField(name, std::nullopt);
  return *this;
}

Record& Record::AddText(std::string_view name, std::string_view text, ValueType type) {
  if (type == ValueType::kText) {
    AddField(name, text);
  } else if (std::string room; const auto spelling = record::Respelled(type, text, room)) {
    AddField(name, spelling);
  } else {
    Fail(name, record::NotOfType(type, text).message());
  }
  return *this;
}

Record& Record::AddBool(std::string_view name, bool value) {
  return AddText(name, record::SpellBool(value));
}

Record& Record::AddNumber(std::string_view name, double value) {
  AddSpelled(name, kSpellingRoom, [=](char* out) { return record::SpellFloat(value, out); });
  return *this;
}

Record& Record::AddNumber(std::string_view name, float value) {
  AddSpelled(name, kSpellingRoom, [=](char* out) { return record::SpellFloat(value, out); });
  return *this;
}

Record& Record::AddDate(std::string_view name, int64_t days) {
  if (!AddSpelled(name, kSpellingRoom, std::bind_front(record::SpellDate, days))) {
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
                  std::bind_front(record::SpellTimestamp, seconds, fraction))) {
    Fail(name, kOutOfRange);
  }
  return *this;
}

absl::StatusOr<std::string> Record::Encode() const {
  if (!first_error_.ok()) return first_error_;
  const absl::StatusOr<std::vector<record::FieldWriter>> fields = record::LayOutRecord(names_);
  if (!fields.ok()) return fields.status();
  std::string bytes;
  for (const record::FieldWriter& field : *fields) field.AppendTo(bytes, values_[field.column()]);
  return bytes;
}

}  // namespace curvesum
