#include "curvesum/input/engines/postgresql/scan.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"

namespace curvesum::input {
namespace {

// A statement for fewer pages would cost a noticeable part of reading them.
constexpr uint64_t kLeastPages = 32;

std::string PageCondition(const char* comparison, uint64_t page) {
  return absl::StrCat("ctid OPERATOR(pg_catalog.", comparison, ") '(", page,
                      ",0)'::pg_catalog.tid");
}

}  // namespace

PostgresScan PostgresScan::Of(const PostgresCatalogue& catalogue,
                              const PostgresCatalogue::Relation& table,
                              const std::set<std::string>& members, bool with_sql) {
  const bool alone = members.size() == 1 && !table.is_partitioned;
  PostgresScan scan = {.whole = {alone ? "ONLY " + table.name : table.name},
                       .measured = true,
                       .held = !table.is_view};
  // Our lock does not keep out ATTACH PARTITION or INHERIT, which bring rows that the snapshot
  // sees.
  if (!alone && (table.is_open || !table.is_partitioned)) {
    scan.whole.condition = absl::StrCat("tableoid OPERATOR(pg_catalog.=) ANY ('", OidArray(members),
                                        "'::pg_catalog.oid[])");
  } else if (!alone) {
    scan.held = false;
  }
  bool all_open = true;
  for (const std::string& oid : members) {
    const PostgresCatalogue::Relation& member = catalogue.WithOid(oid);
    if (member.is_partitioned) continue;
    scan.heaps.push_back({"ONLY " + member.name, "", member.pages, member.pages_with_toast});
    scan.whole.pages = std::max(scan.whole.pages, member.pages);
    scan.whole.pages_with_toast += member.pages_with_toast;
    scan.measured &= member.is_heap;
    all_open &= member.is_open;
  }
  if (!scan.measured || !table.is_open) {
    scan.heaps.clear();
  } else if (!alone && (with_sql || !all_open)) {
    // Each range then takes the same pages of every member.
    scan.heaps = {scan.whole};
    scan.heaps[0].pages_with_toast =
        std::min(scan.whole.pages_with_toast, scan.whole.pages * scan.whole.pages / kLeastPages);
  }
  return scan;
}

bool PostgresScan::is_small() const {
  return measured && whole.pages_with_toast <= 2 * kLeastPages;
}

std::vector<PostgresScan::Range> PostgresScan::Ranges() const {
  std::vector<Range> ranges;
  if (is_small()) return ranges;
  uint64_t total = 0;
  for (const Heap& heap : heaps) total += heap.pages_with_toast;
  const uint64_t step = std::max(kLeastPages, static_cast<uint64_t>(std::sqrt(total)));
  for (const Heap& heap : heaps) {
    const uint64_t count =
        std::max<uint64_t>(std::min(heap.pages_with_toast / step, heap.pages), 1);
    for (uint64_t i = 0; i < count; ++i) {
      Range& range = ranges.emplace_back(Range{heap.from, {heap.condition}});
      if (i > 0) range.conditions.push_back(PageCondition(">=", heap.pages * i / count));
      if (i + 1 < count)
        range.conditions.push_back(PageCondition("<", heap.pages * (i + 1) / count));
    }
  }
  if (ranges.size() == 1) ranges.clear();
  return ranges;
}

}  // namespace curvesum::input
