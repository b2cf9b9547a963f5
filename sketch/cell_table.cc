#include "curvesum/sketch/cell_table.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <utility>

namespace curvesum::sketch {
namespace {

using Wide = unsigned __int128;

constexpr int kModulusBits = 61;
constexpr uint64_t kModulus = (uint64_t{1} << kModulusBits) - 1;
constexpr int kLimbBits = 51;
constexpr uint64_t kLimbMask = (uint64_t{1} << kLimbBits) - 1;

// The words of a cell.
constexpr size_t kCount = 0;
constexpr size_t kLowLimbs = 1;  // The low 51 bits of each word of the fingerprint.
constexpr size_t kHighLimb = 5;  // The rest of the four words, each at its offset.
constexpr size_t kChecksum = 6;
constexpr size_t kAdditions = 7;
constexpr std::array<int, 4> kHighOffsets = {0, 13, 25, 38};

// This many limbs fit in a word on top of a reduced value, and leave room for another such value.
constexpr uint64_t kMaxAdditions = 4096;

// Congruent to x, and at most p + 7.
constexpr uint64_t Shortened(uint64_t x) { return (x & kModulus) + (x >> kModulusBits); }

constexpr uint64_t Reduce(uint64_t x) {
  x = Shortened(x);
  return x >= kModulus ? x - kModulus : x;
}

// Both factors are below 2^61.
constexpr uint64_t Multiply(uint64_t a, uint64_t b) {
  const Wide product = Wide{a} * b;
  return Reduce((static_cast<uint64_t>(product) & kModulus) +
                static_cast<uint64_t>(product >> kModulusBits));
}

// By Fermat's little theorem. Zero gives zero.
constexpr uint64_t Invert(uint64_t x) {
  uint64_t result = 1;
  for (uint64_t exponent = kModulus - 2; exponent != 0; exponent >>= 1, x = Multiply(x, x)) {
    if ((exponent & 1) != 0) result = Multiply(result, x);
  }
  return result;
}

uint64_t FromSigned(int64_t value) {
  const int64_t rest = value % static_cast<int64_t>(kModulus);
  return rest < 0 ? rest + kModulus : rest;
}

int64_t ToSigned(uint64_t reduced) {
  return static_cast<int64_t>(reduced > kModulus / 2 ? reduced - kModulus : reduced);
}

int64_t SumOfCounts(int64_t a, int64_t b) {
  return ToSigned(Reduce(FromSigned(a) + FromSigned(b)));
}

Fingerprint FingerprintOf(const Fingerprint& element) { return element; }
Fingerprint FingerprintOf(const CountedFingerprint& element) { return element.fingerprint; }

// Most counts that peeling meets are small.
uint64_t InverseOf(int64_t count) {
  static constexpr auto kSmall = [] {
    std::array<uint64_t, 64> inverses = {};
    for (uint64_t i = 0; i < inverses.size(); ++i) inverses[i] = Invert(i);
    return inverses;
  }();
  const uint64_t size = std::abs(count);
  const uint64_t inverse = size < kSmall.size() ? kSmall[size] : Invert(size);
  return count < 0 ? kModulus - inverse : inverse;
}

// It must not be linear, or a sum of several elements would pass for one.
uint64_t ChecksumOf(const Fingerprint& fingerprint) {
  const auto& w = fingerprint.words;
  const Wide mixed = Wide{w[0]} * w[1] ^ Wide { w[2] } * w[3];
  return (static_cast<uint64_t>(mixed) ^ static_cast<uint64_t>(mixed >> 64)) & kLimbMask;
}

}  // namespace

inline CellTable::Cell CellTable::Cell::Of(const Fingerprint& fingerprint) {
  const auto& w = fingerprint.words;
  uint64_t high = 0;
  for (size_t i = 0; i < w.size(); ++i) high |= w[i] >> kLimbBits << kHighOffsets[i];
  return {{1, w[0] & kLimbMask, w[1] & kLimbMask, w[2] & kLimbMask, w[3] & kLimbMask, high,
           ChecksumOf(fingerprint), 1}};
}

inline CellTable::Cell CellTable::Cell::Of(const CountedFingerprint& element) {
  Cell cell = Of(element.fingerprint);
  if (element.count == 1) return cell;
  const uint64_t count = FromSigned(element.count);
  for (uint64_t& word : cell.words) word = Multiply(word, count);
  cell.words[kAdditions] = uint64_t{1} << (kModulusBits - kLimbBits);  // Its words are that long.
  return cell;
}

CellTable::Cell CellTable::Cell::Reduced() const {
  Cell cell;
  for (size_t i = 0; i < kAdditions; ++i) cell.words[i] = Reduce(words[i]);
  return cell;
}

inline bool CellTable::Cell::IsEmpty() const {
  return std::ranges::all_of(std::span(words).first<kAdditions>(),
                             [](uint64_t word) { return Reduce(word) == 0; });
}

inline void CellTable::Cell::Combine(const Cell& other, bool subtract) {
  const Cell term = other;  // With no alias to fear, the compiler uses vectors.
  for (size_t i = 0; i < words.size(); ++i) {
    const uint64_t value = Shortened(term.words[i]);
    words[i] = Shortened(Shortened(words[i]) + (subtract ? 2 * kModulus - value : value));
  }
  words[kAdditions] = 0;
}

inline std::optional<CountedFingerprint> CellTable::Cell::OnlyElement() const {
  const int64_t count = ToSigned(Reduce(words[kCount]));
  if (count == 0) return std::nullopt;
  const uint64_t inverse = InverseOf(count);
  const auto divided = [&](size_t word) { return Multiply(Reduce(words[word]), inverse); };
  const uint64_t checksum = divided(kChecksum);
  if (checksum > kLimbMask) return std::nullopt;
  const uint64_t high = divided(kHighLimb);
  if (high > kLimbMask >> 1) return std::nullopt;
  Fingerprint fingerprint = {};
  for (size_t i = 0; i < fingerprint.words.size(); ++i) {
    const uint64_t low = divided(kLowLimbs + i);
    if (low > kLimbMask) return std::nullopt;
    fingerprint.words[i] = (high >> kHighOffsets[i] << kLimbBits | low) & Fingerprint::kMasks[i];
  }
  if (checksum != ChecksumOf(fingerprint)) return std::nullopt;
  return CountedFingerprint{fingerprint, count};
}

void CellTable::AddToCells(const auto& elements) {
  constexpr size_t kLookAhead = 8;
  const size_t width = this->width();
  Cell* const cells = cells_.data();
  for (size_t i = 0; i < elements.size(); ++i) {
    const Fingerprint element = FingerprintOf(elements[i]);
    const Fingerprint later =
        FingerprintOf(elements[std::min(i + kLookAhead, elements.size() - 1)]);
    const Cell term = Cell::Of(elements[i]);
    for (size_t subtable = 0; subtable < kSubtables; ++subtable) {
      Cell* const first = cells + subtable * width;
      __builtin_prefetch(first + (later.words[subtable] & (width - 1)), /*rw=*/1);
      Cell& cell = first[element.words[subtable] & (width - 1)];
      if (cell.words[kAdditions] >= kMaxAdditions) [[unlikely]]
        cell = cell.Reduced();
      for (size_t word = 0; word < cell.words.size(); ++word) cell.words[word] += term.words[word];
    }
  }
}

void CellTable::FillCells() {
  cells_.resize(size());
  AddToCells(std::exchange(list_, {}));
}

CellTable CellTable::WithCells() const {
  CellTable table = *this;
  table.FillCells();
  return table;
}

bool CellTable::StaysAList(size_t more) {
  if (is_list() && !Lists(list_.size() + more, size())) FillCells();
  return is_list();
}

void CellTable::AddAll(std::span<const CountedFingerprint> elements) {
  if (!StaysAList(elements.size())) return AddToCells(elements);
  list_.insert(list_.end(), elements.begin(), elements.end());
}

void CellTable::AddAll(std::span<const Fingerprint> elements) {
  if (!StaysAList(elements.size())) return AddToCells(elements);
  for (const Fingerprint& element : elements) list_.push_back({element, 1});
}

void CellTable::Combine(const CellTable& other, bool subtract) {
  if (other.is_list()) {
    std::vector<CountedFingerprint> elements = other.list_;  // It may be this table's own.
    for (size_t i = 0; subtract && i < elements.size(); ++i)
      elements[i].count = -ToSigned(FromSigned(elements[i].count));
    return AddAll(elements);
  }
  FillCells();
  const size_t ours = width();
  const size_t theirs = other.width();
  for (size_t subtable = 0; subtable < kSubtables; ++subtable) {
    for (size_t i = 0; i < theirs; ++i) {
      cells_[subtable * ours + (i & (ours - 1))].Combine(other.cells_[subtable * theirs + i],
                                                         subtract);
    }
  }
}

CellTable CellTable::Folded(size_t cells) const {
  if (cells == size()) return *this;
  CellTable folded(cells);
  folded.Merge(*this);
  return folded;
}

CellTable::Cell CellTable::SumOf(size_t subtable) const {
  Cell sum;
  for (const Cell& cell : std::span(cells_).subspan(subtable * width(), width()))
    sum.Combine(cell, /*subtract=*/false);
  return sum.Reduced();
}

int64_t CellTable::total() const {
  if (!is_list()) return ToSigned(SumOf(0).words[kCount]);
  int64_t total = 0;
  for (const CountedFingerprint& element : list_) total = SumOfCounts(total, element.count);
  return total;
}

bool CellTable::IsConsistent() const {
  if (is_list()) return true;
  const Cell first = SumOf(0);
  for (size_t subtable = 1; subtable < kSubtables; ++subtable) {
    if (SumOf(subtable).words != first.words) return false;
  }
  return true;
}

// An element of count c adds c^2 (1 - 1/width) to the squared deviations of a subtable's counts.
// Deviations far beyond the median one come from a few elements with large counts, and are capped.
// Whatever their counts, n elements leave a share of exp(-n / width) of the cells empty. That
// bounds n, with a margin of two standard deviations.
uint64_t CellTable::EstimateElements() const {
  if (is_list()) return WithCells().EstimateElements();
  constexpr size_t kSampledCells = 16384;
  std::vector<double> counts(std::min(size(), kSampledCells));
  double empty = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    counts[i] = static_cast<double>(ToSigned(Reduce(cells_[i].words[kCount])));
    empty += cells_[i].IsEmpty() ? 1 : 0;
  }
  const auto median = [&counts] {
    std::ranges::nth_element(counts, counts.begin() + std::ssize(counts) / 2);
    return counts[counts.size() / 2];
  };
  const double centre = median();
  for (double& count : counts) count = std::abs(count - centre);
  const double cap = 5 * (median() + 1);
  double squares = 0;
  for (const double deviation : counts) squares += std::pow(std::min(deviation, cap), 2);
  const auto sampled = static_cast<double>(counts.size());
  double load = squares / sampled;
  if (empty != 0) load = std::min(load, std::log(sampled / empty) + 2 / std::sqrt(empty));
  return static_cast<uint64_t>(std::min(load * static_cast<double>(width()), 1e18));
}

bool CellTable::Peel(std::vector<CountedFingerprint>& found) {
  FillCells();
  // Each honest element empties a cell for good, so crafted cells cannot keep this going.
  size_t elements_left = size();
  std::vector<size_t> pending;
  for (size_t next = 0; next < size(); ++next) {
    for (pending.push_back(next); !pending.empty();) {
      const size_t index = pending.back();
      pending.pop_back();
      const std::optional<CountedFingerprint> element = cells_[index].OnlyElement();
      if (!element) continue;
      if (elements_left-- == 0) return false;
      found.push_back(*element);
      const Cell term = cells_[index];
      for (size_t subtable = 0; subtable < kSubtables; ++subtable) {
        const size_t other = IndexOf(element->fingerprint, subtable);
        cells_[other].Combine(term, /*subtract=*/true);
        if (other != index && other <= next) pending.push_back(other);
      }
    }
  }
  return std::ranges::all_of(cells_, &Cell::IsEmpty);
}

std::optional<std::vector<CountedFingerprint>> CellTable::Elements() const {
  std::vector<CountedFingerprint> found = list_;
  // Where no cell is empty, peeling is slow and all but hopeless.
  if (!is_list() && (std::ranges::none_of(cells_, &Cell::IsEmpty) || !CellTable(*this).Peel(found)))
    return std::nullopt;
  std::ranges::sort(found);
  std::vector<CountedFingerprint> distinct;
  for (const auto& [fingerprint, count] : found) {
    if (distinct.empty() || distinct.back().fingerprint != fingerprint)
      distinct.push_back({fingerprint, 0});
    distinct.back().count = SumOfCounts(distinct.back().count, count);
    if (distinct.back().count == 0) distinct.pop_back();
  }
  return distinct;
}

bool CellTable::IsElement(const CountedFingerprint& element) {
  return element.count != 0 && element.count == ToSigned(FromSigned(element.count)) &&
         std::ranges::equal(element.fingerprint.words, Fingerprint::kMasks, std::less_equal());
}

void CellTable::AppendTo(std::string& bytes, size_t known) const {
  if (is_list()) return WithCells().AppendTo(bytes, known);
  bytes.reserve(bytes.size() + (size() - known) * kBytesStored + kBytesInMemory);
  for (size_t i = 0; i < size(); ++i) {
    if ((i & (width() - 1)) < known / kSubtables) continue;
    bytes.append(reinterpret_cast<const char*>(cells_[i].Reduced().words.data()), kBytesStored);
  }
}

std::optional<CellTable> CellTable::FromBytes(std::string_view bytes, size_t cells,
                                              const CellTable* fold) {
  const size_t known = fold != nullptr ? fold->width() : 0;
  if (bytes.size() != (cells - known * kSubtables) * kBytesStored) return std::nullopt;
  if (fold != nullptr && fold->is_list()) {
    const CellTable filled = fold->WithCells();
    return FromBytes(bytes, cells, &filled);
  }
  CellTable table(cells);
  table.FillCells();
  for (size_t subtable = 0; subtable < kSubtables; ++subtable) {
    Cell* const first = &table.cells_[subtable * table.width()];
    for (size_t i = 0; i < known; ++i) first[i] = fold->cells_[subtable * known + i];
    for (size_t i = known; i < table.width(); ++i, bytes.remove_prefix(kBytesStored)) {
      std::memcpy(first[i].words.data(), bytes.data(), kBytesStored);
      if (std::ranges::max(first[i].words) >= kModulus) return std::nullopt;
      // A cell of the fold is the sum of those that fall on it, so the first is what remains.
      if (known != 0) first[i & (known - 1)].Combine(first[i], /*subtract=*/true);
    }
  }
  return table;
}

}  // namespace curvesum::sketch
