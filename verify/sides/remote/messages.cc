// upb, the C runtime of protobuf, writes and parses the bytes. Unlike the C++ runtime it is linked
// in and loads none of Abseil's many libraries, so it costs a short command nothing.

#include "curvesum/verify/sides/remote/messages.h"

#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <new>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/feed.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/type_names.h"
#include "curvesum/table/cell_rule.h"
#include "curvesum/table/time_zone.h"
#include "curvesum/verify/sides/remote/link.upb_minitable.h"
#include "upb/mem/arena.h"
#include "upb/message/accessors.h"
#include "upb/message/array.h"
#include "upb/mini_table/message.h"
#include "upb/wire/decode.h"
#include "upb/wire/encode.h"

namespace curvesum::verify {
namespace {

template <typename T, typename... Plain>
concept Is = (std::same_as<std::remove_const_t<T>, Plain> || ...);
template <typename T>
concept Optional = requires(T value) { value.has_value(); };
template <typename T>
concept Variant = requires(T value) { value.valueless_by_exception(); };
template <typename T>
concept Number =
    std::is_integral_v<T> || Is<T, table::OwnType::Form, table::Engine, input::Origins::Unit,
                                input::DatasetInfo::Kind, LiveTable::Step>;
template <typename T>
concept Bytes = Is<T, std::string, absl::TimeZone, const input::Flag*, Suite, ValueType,
                   Fingerprint, std::vector<Fingerprint>>;
template <typename T>
concept Repeated = !Bytes<T> && std::ranges::range<T>;
template <typename T>
concept Pair = requires(T pair) { pair.second; };

// Each of these lists the members of a structure in the order of its message's fields.
void Fields(auto& visit, Is<ShardRequest> auto& x) { visit(x.version, x.settings, x.request); }
void Fields(auto& visit, Is<ShardReply> auto& x) {
  visit(x.checksum.elements, x.checksum.sum, x.replies);
}
void Fields(auto& visit, Is<FindRequest> auto& x) {
  visit(x.version, x.name, x.flags, x.memory.total);
}
void Fields(auto& /*visit*/, Is<TablesRequest> auto& /*x*/) {}
void Fields(auto& visit, Is<TableRequest> auto& x) { visit(x.name); }
void Fields(auto& visit, Is<OpenRequest> auto& x) { visit(x.flags, x.threads); }
void Fields(auto& visit, Is<CellsRequest> auto& x) {
  visit(x.partition.bits, x.partition.index, x.cells, x.known);
}
void Fields(auto& visit, Is<RowHashes> auto& x) { visit(x.columns, x.key, x.hashes); }
void Fields(auto& visit, Is<FetchRequest> auto& x) { visit(x.wanted); }
void Fields(auto& /*visit*/, Is<AllRowsRequest> auto& /*x*/) {}
void Fields(auto& visit, Is<ScanSettings> auto& x) {
  visit(x.suite, x.domain, x.adjustment.columns, x.memory.total, x.threads);
}
void Fields(auto& visit, Is<Failure> auto& x) { visit(x.message, x.passing); }
void Fields(auto& visit, Is<FoundSide> auto& x) { visit(x.info, x.sketch); }
void Fields(auto& visit, Is<CellBytes> auto& x) { visit(x.bytes); }
void Fields(auto& visit, Is<FetchedElement> auto& x) { visit(x.index, x.element, x.exact); }
void Fields(auto& visit, Is<SimilarRows> auto& x) { visit(x.rows); }
void Fields(auto& visit, Is<FetchEnd> auto& x) { visit(x.occurrences); }
void Fields(auto& visit, Is<input::TableList> auto& x) {
  visit(x.tables, x.not_compared, x.incomplete, x.narrow, x.may_hide);
}
void Fields(auto& visit, Is<input::Schema> auto& x) {
  visit(x.is_table, x.columns, x.key, x.origins.unit, x.origins.files, x.not_compared,
        x.doubtful_header, x.rules);
}
void Fields(auto& visit, Is<input::TableRules> auto& x) {
  visit(x.engine, x.key, x.not_null, x.late_counters, x.unreadable_counters, x.layout);
}
void Fields(auto& visit, Is<input::TableLayout> auto& x) {
  visit(x.name, x.refusal, x.only, x.search_path, x.strict, x.rowid, x.columns, x.uniques,
        x.foreign_keys);
}
void Fields(auto& visit, Is<input::TableLayout::Name> auto& x) { visit(x.schema, x.table); }
void Fields(auto& visit, Is<input::TableLayout::Column> auto& x) {
  visit(x.name, x.generated, x.fixed, x.required, x.renews, x.counts, x.ignores_case, x.charset,
        x.members);
}
void Fields(auto& visit, Is<input::TableLayout::Unique> auto& x) { visit(x.columns, x.deferrable); }
void Fields(auto& visit, Is<input::TableLayout::ForeignKey> auto& x) {
  visit(x.child, x.parent, x.child_columns, x.parent_columns, x.deferrable, x.may_cascade,
        x.ignores_updates);
}
void Fields(auto& visit, Is<LiveRequest> auto& x) { visit(x.step); }
void Fields(auto& visit, Is<KeyQuery> auto& x) {
  visit(x.key, x.keys, x.of_copy, x.fresh, x.by_scan, x.outside);
}
void Fields(auto& visit, Is<Look> auto& x) { visit(x.feeds, x.rows, x.written); }
void Fields(auto& visit, Is<input::Feed> auto& x) {
  visit(x.name, x.position, x.reported, x.flushed, x.flush_milliseconds, x.origin, x.of_statements);
}
void Fields(auto& visit, Is<input::LogRange> auto& x) { visit(x.origin, x.first, x.last); }
void Fields(auto& visit, Is<FoundRow> auto& x) {
  visit(x.key, x.element, x.exact, x.alike, x.copies, x.version);
}
void Fields(auto& visit, Is<table::CellRule> auto& x) {
  visit(x.own, x.type, x.digits, x.zone, x.null_texts, x.empty_as_null, x.decimal_comma);
}
void Fields(auto& visit, Is<record::Digits> auto& x) { visit(x.places, x.round); }
void Fields(auto& visit, Is<input::TableRules::LateCounter> auto& x) {
  visit(x.column, x.name, x.next, x.reached);
}
void Fields(auto& visit, Is<ScanResult> auto& x) {
  visit(x.digest, x.elements, x.warnings, x.unseen_columns);
}
void Fields(auto& visit, Pair auto& x) { visit(x.first, x.second); }
void Fields(auto& visit, Is<table::OwnType> auto& x) {
  visit(x.type, x.integer, x.float_bits, x.form, x.size, x.pattern, x.name, x.parts, x.engine);
}
void Fields(auto& visit, Is<input::Adjustment::Column> auto& x) { visit(x.kept, x.carried_type); }
void Fields(auto& visit, Is<input::NotCompared> auto& x) { visit(x.kind, x.name, x.uncovered); }
void Fields(auto& visit, Is<SimilarRow> auto& x) { visit(x.common_values, x.fingerprint); }
void Fields(auto& visit, Is<Occurrences> auto& x) {
  visit(x.copies, x.origins[0], x.origins[1], x.origins[2], x.origins[3], x.alike);
}
void Fields(auto& visit, Is<input::SourceColumn> auto& x) {
  visit(x.name, x.given_type, x.own_type, x.position, x.own_name, x.native_type, x.zone, x.rule);
}
void Fields(auto& visit, Is<input::DatasetInfo> auto& x) {
  visit(x.kind, x.extension, x.refusal, x.partition_columns, x.separate_files, x.all_are_tables);
}
void Fields(auto& visit, Is<StoredSketch> auto& x) {
  visit(x.suite, x.domain, x.cells, x.flags, x.has_schema, x.is_table);
}
void Fields(auto& visit, Is<input::TableOutline> auto& x) {
  visit(x.name, x.columns, x.suffix, x.schema, x.on_path, x.late, x.is_file);
}

template <typename T>
const upb_MiniTable* const kTypeOf = Is<T, Request>        ? &curvesum__link__Request_msg_init
                                     : Is<T, Reply>        ? &curvesum__link__Reply_msg_init
                                     : Is<T, ShardRequest> ? &curvesum__link__ShardRequest_msg_init
                                                           : &curvesum__link__ShardReply_msg_init;

std::string_view BytesOf(const std::string& text) { return text; }
std::string_view BytesOf(const input::Flag* flag) { return flag->name; }

std::string_view BytesOf(ValueType type) { return record::NameOf(type); }
std::string_view BytesOf(const Fingerprint& one) { return Fingerprint::BytesOf({&one, 1}); }
std::string_view BytesOf(const std::vector<Fingerprint>& all) { return Fingerprint::BytesOf(all); }

auto Allocated(auto result) {
  if (!result) throw std::bad_alloc();
  return result;
}

absl::Status FromBytes(std::string_view bytes, std::string& text) {
  text = bytes;
  return absl::OkStatus();
}
absl::Status FromBytes(std::string_view name, const input::Flag*& flag) {
  flag = input::FlagNamed(name);
  if (flag != nullptr) return absl::OkStatus();
  return absl::UnimplementedError(absl::StrCat("the curvesum there has no flag ", Quoted(name)));
}
absl::Status FromBytes(std::string_view name, Suite& suite) {
  CURVESUM_ASSIGN_OR_RETURN(suite, Suite::FromName(name));
  return absl::OkStatus();
}
absl::Status FromBytes(std::string_view name, absl::TimeZone& zone) {
  CURVESUM_ASSIGN_OR_RETURN(zone, table::TimeZoneNamed(name));
  return absl::OkStatus();
}
absl::Status FromBytes(std::string_view name, ValueType& type) {
  return input::ReadWord(std::string(name), type);
}
absl::Status FromBytes(std::string_view bytes, std::span<Fingerprint> all) {
  bytes.copy(reinterpret_cast<char*>(all.data()), all.size_bytes());
  return bytes.size() == all.size_bytes() ? absl::OkStatus() : MalformedMessage();
}
absl::Status FromBytes(std::string_view bytes, Fingerprint& one) {
  return FromBytes(bytes, std::span(&one, 1));
}
absl::Status FromBytes(std::string_view bytes, std::vector<Fingerprint>& all) {
  all.resize(bytes.size() / sizeof(Fingerprint));
  return FromBytes(bytes, std::span(all));
}

// The largest value that a field may give a member. Any number that has 64 bits is as good as
// another.
template <typename T>
constexpr uint64_t kMost = sizeof(T) == 8 ? UINT64_MAX : std::numeric_limits<T>::max();
template <>
constexpr uint64_t kMost<input::Origins::Unit> = static_cast<int>(input::Origins::Unit::kNone);
template <>
constexpr uint64_t kMost<input::DatasetInfo::Kind> =
    static_cast<int>(input::DatasetInfo::Kind::kSketches);
template <>
constexpr uint64_t kMost<table::OwnType::Form> = table::OwnType::kFormNames.size() - 1;
template <>
constexpr uint64_t kMost<LiveTable::Step> = static_cast<int>(LiveTable::Step::kAskIfWritten);
template <>
constexpr uint64_t kMost<table::Engine> = table::kEngineNames.size() - 1;

// The longest list. Items that own memory take far more room than their bytes in a message do.
// Only a shard sends a list of replies, and it has one for each row that was fetched.
template <typename Item>
constexpr size_t kMostItems =
    std::is_trivially_copyable_v<Item> || Is<Item, Reply> ? SIZE_MAX : size_t{1} << 18;

// Copies a structure into a message of upb, whose bytes stay where they are.
struct ToMessage {
  const upb_MiniTable* type;
  upb_Arena* arena;
  upb_Message* message = Allocated(upb_Message_New(type, arena));
  uint32_t number = 0;  // Of the last field.

  template <typename T>
  const upb_Message* From(const T& value) {
    if constexpr (Variant<T>) {
      number = value.index();
      std::visit(std::ref(*this), value);
    } else if constexpr (Is<T, input::Flags>) {
      (*this)(value.values());
    } else {
      Fields(*this, value);
    }
    return message;
  }

  void operator()(const auto&... members) {
    (Set(upb_MiniTable_FindFieldByNumber(type, ++number), members), ...);
  }

  template <typename T>
  void Set(const upb_MiniTableField* field, const T& member) {
    if constexpr (Optional<T>) {
      if (member) Set(field, *member);
    } else if constexpr (Repeated<T>) {
      upb_Array* const array =
          Allocated(upb_Message_GetOrCreateMutableArray(message, field, arena));
      for (const auto& item : member)
        Allocated(upb_Array_Append(array, ValueOf(field, item), arena));
    } else {
      const upb_MessageValue value = ValueOf(field, member);
      upb_Message_SetBaseField(message, field, &value);
    }
  }

  template <typename T>
  upb_MessageValue ValueOf(const upb_MiniTableField* field, const T& value) const {
    if constexpr (Is<T, bool>) {
      return {.bool_val = value};
    } else if constexpr (Number<T>) {
      return {.uint64_val = static_cast<uint64_t>(value)};
    } else if constexpr (Is<T, Suite, absl::TimeZone>) {
      const std::string name = value.name();
      char* const copy = static_cast<char*>(Allocated(upb_Arena_Malloc(arena, name.size())));
      return {.str_val = {copy, name.copy(copy, name.size())}};
    } else if constexpr (Bytes<T>) {
      return {.str_val = {BytesOf(value).data(), BytesOf(value).size()}};
    } else {
      return {.msg_val = ToMessage{upb_MiniTable_SubMessage(type, field), arena}.From(value)};
    }
  }
};

// The other way. A field that is absent leaves its member as it was made.
struct FromMessage {
  const upb_MiniTable* type;
  const upb_Message* message;
  absl::Status& status;  // The first fault.
  uint32_t number = 0;

  template <typename... Kinds>
  void Into(std::variant<Kinds...>& value) {
    const auto take = [&](auto kind) {
      (*this)(kind);
      if (kind) value = std::move(*kind);
      return kind.has_value();
    };
    if (!(take(std::optional<Kinds>()) || ...)) status.Update(MalformedMessage());
  }
  void Into(input::Flags& flags) {
    std::vector<std::pair<const input::Flag*, input::Words>> given;
    (*this)(given);
    for (const auto& [flag, words] : given) {
      if (status.ok()) status = flags.Add(*flag, words);
    }
  }
  void Into(auto& value) { Fields(*this, value); }

  void operator()(auto&... members) {
    (Get(upb_MiniTable_FindFieldByNumber(type, ++number), members), ...);
  }

  template <typename T>
  void Get(const upb_MiniTableField* field, T& member) {
    if constexpr (Optional<T>) {
      if (upb_Message_HasBaseField(message, field)) Get(field, member.emplace());
    } else if constexpr (Repeated<T>) {
      const upb_Array* const array = upb_Message_GetArray(message, field);
      const size_t count = array != nullptr ? upb_Array_Size(array) : 0;
      if (count > kMostItems<typename T::value_type>) return status.Update(MalformedMessage());
      member.resize(count);
      for (size_t i = 0; i < member.size(); ++i) Take(field, upb_Array_Get(array, i), member[i]);
    } else {
      Take(field, upb_Message_GetField(message, field, upb_MessageValue_Zero()), member);
    }
  }

  template <typename T>
  void Take(const upb_MiniTableField* field, upb_MessageValue value, T& member) {
    if constexpr (Is<T, bool>) {
      member = value.bool_val;
    } else if constexpr (Number<T>) {
      if (value.uint64_val > kMost<T>) return status.Update(MalformedMessage());
      member = static_cast<T>(value.uint64_val);
    } else if constexpr (Bytes<T>) {
      status.Update(FromBytes({value.str_val.data, value.str_val.size}, member));
    } else if (value.msg_val != nullptr) {
      FromMessage{upb_MiniTable_SubMessage(type, field), value.msg_val, status}.Into(member);
    }
  }
};

auto NewArena() {
  return std::unique_ptr<upb_Arena, decltype(&upb_Arena_Free)>(Allocated(upb_Arena_New()),
                                                               upb_Arena_Free);
}

}  // namespace

template <typename Message>
std::string Encode(const Message& message) {
  const auto arena = NewArena();
  const upb_MiniTable* const type = kTypeOf<Message>;
  char* bytes = nullptr;
  size_t size = 0;
  Allocated(upb_Encode(ToMessage{type, arena.get()}.From(message), type, 0, arena.get(), &bytes,
                       &size) == kUpb_EncodeStatus_Ok);
  return {bytes, size};
}

template <typename Message>
absl::StatusOr<Message> Decode(std::string_view bytes) {
  const auto arena = NewArena();
  const upb_MiniTable* const type = kTypeOf<Message>;
  upb_Message* const parsed = Allocated(upb_Message_New(type, arena.get()));
  if (upb_Decode(bytes.data(), bytes.size(), parsed, type, nullptr, kUpb_DecodeOption_AliasString,
                 arena.get()) != kUpb_DecodeStatus_Ok)
    return MalformedMessage();
  absl::Status status;
  Message message;
  FromMessage{type, parsed, status}.Into(message);
  if (!status.ok()) return absl::IsUnimplemented(status) ? status : MalformedMessage();
  return message;
}

template std::string Encode(const Request&);
template std::string Encode(const Reply&);
template std::string Encode(const ShardRequest&);
template std::string Encode(const ShardReply&);
template absl::StatusOr<Request> Decode(std::string_view);
template absl::StatusOr<Reply> Decode(std::string_view);
template absl::StatusOr<ShardRequest> Decode(std::string_view);
template absl::StatusOr<ShardReply> Decode(std::string_view);

}  // namespace curvesum::verify
