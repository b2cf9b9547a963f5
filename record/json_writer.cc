#include "curvesum/record/json_writer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

#include "curvesum/base/text_vector.h"
#include "curvesum/record/hex.h"
#include "curvesum/record/json_tokens.h"

namespace curvesum::record {
namespace {

// Takes the next byte of a string that is spelled. At the closing quote it stays, and returns -1.
int TakeStringByte(const char*& spelling) {
  if (*spelling == '"') return -1;
  if (*spelling != '\\') return static_cast<uint8_t>(*spelling++);
  const Escape escape = EscapeAt(spelling);
  spelling += escape.size;
  return escape.code;
}

// Takes names from after their opening quotes. Of two equal ones, the earlier comes first.
bool NameComesFirst(const char* name, const char* other) {
  while (true) {
    const TextVector bytes = LoadText(name);
    const size_t same =
        std::min<size_t>(PlainBytesOf(bytes), std::countr_one(TopBits(bytes == LoadText(other))));
    name += same;
    other += same;
    if (same == sizeof bytes) continue;
    const int byte = TakeStringByte(name);
    const int other_byte = TakeStringByte(other);
    if (byte != other_byte) return byte < other_byte;
    if (byte < 0) return name < other;
  }
}

// Finds each member's place by counting those before it, which takes no branch. Returns false if
// two have the same order(), since the places then add up to less than they should.
template <typename Member>
bool SortByCounting(std::span<const Member> members, const Member** sorted) {
  size_t sum_of_places = 0;
  for (const Member& member : members) {
    size_t place = 0;
    for (const Member& other : members) place += other.order() < member.order() ? 1 : 0;
    sorted[place] = &member;
    sum_of_places += place;
  }
  return 2 * sum_of_places == members.size() * (members.size() - 1);
}

}  // namespace

__attribute__((noinline)) char* JsonWriter::Grow(char* out, size_t size) {
  const size_t finished = this->size();
  const size_t used = out - start_;
  room_.resize(used + used / 4 + size + kSpareBytes);
  start_ = room_.data();
  next_ = start_ + finished;
  end_ = start_ + room_.size();
  return start_ + used;
}

void JsonWriter::String(std::string_view text) {
  const char* const end = text.data() + text.size();
  char* out = RoomFor(text.size());
  *out++ = '"';
  for (const char* at = text.data(); at != end;) {
    const size_t plain = CopyPlainBytes(LoadText({at, end}), out);
    at += plain;
    out += plain;
    if (plain == sizeof(TextVector) || at == end) continue;
    out = SpellCharacter(*at, RoomAt(out, end - at + kLongestEscape));
    ++at;
  }
  *out = '"';
  EndValue(out + 1);
}

TextVector JsonWriter::FirstBytesOfName(size_t start) const {
  TextVector bytes = {};
  const char* name = start_ + start + 1;
  for (size_t i = 0; i < sizeof bytes; ++i) bytes[i] = std::max(TakeStringByte(name), 0);
  return bytes;
}

void JsonWriter::Value(ValueType type, std::string_view spelling) {
  if (IsBare(type, spelling)) {
    Bare(spelling);
  } else if (type == ValueType::kHex) {
    EndValue(Append("\"", EncodeHex(spelling, Append("\"", RoomFor(2 * spelling.size())))));
  } else {
    String(spelling);
  }
}

void JsonWriter::SortMembers() {
  const size_t first = open_.back().first_member;
  const std::span<const Member> members(members_.data() + first, members_.size() - first);
  if (!std::ranges::is_sorted(members, std::bind_front(&JsonWriter::ComesFirst, this)))
    Rearrange(members);
  while (members_.size() != first) members_.pop_back();
}

bool JsonWriter::ComesFirst(const Member& a, const Member& b) const {
  if (a.order() != b.order()) return a.order() < b.order();
  return NameComesFirst(start_ + a.start + 1, start_ + b.start + 1);
}

__attribute__((noinline)) void JsonWriter::Rearrange(std::span<const Member> members) {
  const size_t count = members.size();
  std::array<const Member*, kFewMembers> few;
  std::vector<const Member*> many;
  if (count > few.size() || !SortByCounting(members, few.data())) {
    many.resize(count);
    std::iota(many.begin(), many.end(), members.data());
    std::ranges::sort(many, [&](const Member* a, const Member* b) { return ComesFirst(*a, *b); });
  }
  const std::span<const Member*> sorted(many.empty() ? few.data() : many.data(), count);

  // They are put in order after the end of the object, and moved back together.
  const size_t end = size();
  const size_t bytes = end - members[0].start;
  char* out = RoomFor(bytes);
  for (const Member* const member : sorted) {
    const size_t size = (member == &members.back() ? end : member[1].start) - member->start;
    std::memmove(out, start_ + member->start, kShortBytes);
    if (size > kShortBytes) std::memcpy(out, start_ + member->start, size);
    out += size;
  }
  std::memcpy(start_ + members[0].start, next_, bytes);
}

}  // namespace curvesum::record
