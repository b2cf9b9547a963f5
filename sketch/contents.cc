#include "curvesum/sketch/contents.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/hash/digest.h"
#include "curvesum/hash/multiset_workspace.h"

namespace curvesum::sketch {
namespace {

// The format's two versions.
constexpr uint32_t kWithCells = 1;
constexpr uint32_t kWithElements = 2;

constexpr size_t kChecksumBytes = sizeof(Fingerprint);
constexpr size_t kMaxDescriptionBytes = size_t{32} << 20;
constexpr size_t kLengthBytes = 4;

// The words that follow the magic.
struct Header {
  uint32_t version;
  uint32_t cells;
  uint32_t description_bytes;  // The digest, the domain and the notes.
  uint32_t elements;           // Those that are listed.
};
static_assert(kMagic.size() + sizeof(Header) == kHeaderBytes);
static_assert(sizeof(CountedFingerprint) == 40);

template <typename Value>
void Append(std::string& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::optional<std::string_view> TakeField(std::string_view& bytes) {
  uint32_t size = 0;
  if (bytes.size() < kLengthBytes) return std::nullopt;
  std::memcpy(&size, bytes.data(), kLengthBytes);
  if (bytes.size() - kLengthBytes < size) return std::nullopt;
  const std::string_view field = bytes.substr(kLengthBytes, size);
  bytes.remove_prefix(kLengthBytes + size);
  return field;
}

absl::StatusOr<std::string> ChecksumOf(std::string_view bytes) {
  CURVESUM_ASSIGN_OR_RETURN(const MultisetSum empty, EmptySum(Suite(), "sketch checksum"));
  Fingerprint fingerprint = {};
  MultisetWorkspace(empty).FindFingerprints({&bytes, 1}, &fingerprint);
  return fingerprint.bytes();
}

absl::Status Damaged(std::string_view how) {
  return absl::InvalidArgumentError(absl::StrCat("the sketch is damaged: ", how));
}

std::optional<CellTable> TableOfList(std::string_view bytes, size_t cells) {
  std::vector<CountedFingerprint> elements(bytes.size() / sizeof(CountedFingerprint));
  bytes.copy(reinterpret_cast<char*>(elements.data()), bytes.size());
  if (!std::ranges::all_of(elements, CellTable::IsElement) ||
      std::ranges::adjacent_find(elements, std::greater_equal(),
                                 &CountedFingerprint::fingerprint) != elements.end())
    return std::nullopt;
  CellTable table(cells);
  table.AddAll(elements);
  return table;
}

}  // namespace

absl::StatusOr<MultisetSum> EmptySum(Suite suite, std::string_view domain) {
  CURVESUM_ASSIGN_OR_RETURN(MultisetSum empty,
                            MultisetSum::Create(suite, {.domain = std::string(domain)}));
  if (empty.has_fingerprints()) return empty;
  return absl::InvalidArgumentError(
      absl::StrCat("sketches need a gls254 suite, not ", suite.name()));
}

absl::Status CheckCapacity(size_t capacity) {
  if (capacity >= 1 && capacity <= kMaxCapacity) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the capacity must be from 1 to ", kMaxCapacity, ", not ", capacity));
}

absl::Status Contents::Merge(const Contents& other) {
  CURVESUM_RETURN_IF_ERROR(RequireComparable(sum, other.sum));
  if (other.table.size() < table.size()) {
    CellTable smaller = other.table;
    smaller.Merge(table);
    table = std::move(smaller);
  } else {
    table.Merge(other.table);
  }
  return sum.Merge(other.sum);
}

absl::StatusOr<std::string> Contents::Serialize(bool may_list) const {
  std::string description;
  for (const std::string& field : {sum.digest().ToString(), sum.domain(), notes}) {
    Append(description, static_cast<uint32_t>(field.size()));
    description += field;
  }
  if (description.size() > kMaxDescriptionBytes) {
    return absl::InvalidArgumentError("the columns and flags are over a sketch's limit of 32 MiB");
  }
  std::string bytes(kMagic);
  const auto listed = may_list ? table.Elements() : std::nullopt;
  Append(bytes, Header{listed ? kWithElements : kWithCells, static_cast<uint32_t>(table.size()),
                       static_cast<uint32_t>(description.size()),
                       static_cast<uint32_t>(listed ? listed->size() : 0)});
  bytes += description;
  if (listed) {
    for (const CountedFingerprint& element : *listed) Append(bytes, element);
  } else {
    table.AppendTo(bytes);
  }
  CURVESUM_ASSIGN_OR_RETURN(const std::string checksum, ChecksumOf(bytes));
  bytes += checksum;
  return bytes;
}

absl::StatusOr<Extent> ReadExtent(std::string_view header) {
  if (!kMagic.starts_with(header.substr(0, kMagic.size()))) {
    return absl::InvalidArgumentError("this is not a sketch, or its first bytes are damaged");
  }
  if (header.size() < kHeaderBytes) return Damaged("it is cut short");
  Header words = {};
  std::memcpy(&words, header.data() + kMagic.size(), sizeof words);
  const bool lists = words.version == kWithElements;
  if (!lists && words.version != kWithCells) {
    return absl::InvalidArgumentError(absl::StrCat("the sketch has format version ", words.version,
                                                   ", and this curvesum reads versions 1 and 2"));
  }
  if (!CellTable::IsValidSize(words.cells) || words.cells < CellsForCapacity(1) ||
      words.cells > CellsForCapacity(kMaxCapacity) ||
      words.description_bytes > kMaxDescriptionBytes ||
      words.elements > (lists ? words.cells : 0)) {
    return Damaged("its header gives an impossible size");
  }
  Extent extent = {words.cells, lists ? std::optional<size_t>(words.elements) : std::nullopt,
                   kHeaderBytes + words.description_bytes + kChecksumBytes};
  extent.bytes += extent.table_bytes();
  return extent;
}

absl::StatusOr<Contents> Contents::Parse(std::string_view bytes) {
  CURVESUM_ASSIGN_OR_RETURN(const Extent extent, ReadExtent(bytes));
  if (bytes.size() < extent.bytes) return Damaged("it is cut short");
  if (bytes.substr(extent.bytes).starts_with(kMagic))
    return absl::InvalidArgumentError(
        "these are the sketches of several tables, and not one sketch");
  if (bytes.size() > extent.bytes) return Damaged("other bytes follow its end");
  const std::string_view checked = bytes.substr(0, bytes.size() - kChecksumBytes);
  CURVESUM_ASSIGN_OR_RETURN(const std::string checksum, ChecksumOf(checked));
  if (!bytes.ends_with(checksum)) return Damaged("its checksum is wrong");

  const size_t table_at = checked.size() - extent.table_bytes();
  std::string_view description = checked.substr(kHeaderBytes, table_at - kHeaderBytes);
  const std::optional<std::string_view> text = TakeField(description);
  const std::optional<std::string_view> domain = TakeField(description);
  const std::optional<std::string_view> notes = TakeField(description);
  if (!text || !domain || !notes || !description.empty())
    return Damaged("its description is malformed");
  const absl::StatusOr<Digest> digest = Digest::Parse(*text);
  if (!digest.ok()) return Damaged(digest.status().message());
  if (digest->ToString() != *text) return Damaged("its digest is not in its normal form");
  CURVESUM_ASSIGN_OR_RETURN(MultisetSum sum, EmptySum(digest->suite(), *domain));
  CURVESUM_RETURN_IF_ERROR(sum.Merge(*digest));
  std::optional<CellTable> table =
      extent.elements ? TableOfList(checked.substr(table_at), extent.cells)
                      : CellTable::FromBytes(checked.substr(table_at), extent.cells);
  if (!table && extent.elements) return Damaged("its list of elements is malformed");
  if (!table || !table->IsConsistent()) return Damaged("its cells are not sums of elements");
  return Contents{sum, *std::move(table), std::string(*notes)};
}

absl::Status RequireComparable(const MultisetSum& a, const MultisetSum& b) {
  if (a.suite() != b.suite()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the suites differ: ", a.suite().name(), " and ", b.suite().name()));
  }
  if (a.domain() == b.domain()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the domains differ: ", Quoted(a.domain()), " and ", Quoted(b.domain())));
}

absl::Status FailedProof() {
  return absl::DataLossError(
      "the differences that the sketches give do not add up to the difference of their digests, so "
      "one is damaged or forged");
}

}  // namespace curvesum::sketch
