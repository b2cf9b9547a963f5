#include "curvesum/verify/report/tables_verdict.h"

#include "absl/strings/str_cat.h"
#include "curvesum/verify/report/cell_text.h"
#include "curvesum/verify/report/not_compared.h"

namespace curvesum::verify {

std::string AllShown(uint64_t within_tolerance) {
  return absl::StrCat("These are all the differences",
                      within_tolerance == 0 ? "" : " beyond the tolerance",
                      ": the digests confirm it.");
}

std::string TablesVerdict::Add(const DiffResult& result) {
  const TableInSet& table = *result.table;
  if (!result.error.empty()) {
    ++unreadable_;
  } else if (result.is_undecided()) {
    ++undecided_;
  } else if (!result.same()) {
    ++differing_;
  }
  notes_ += result.notes_differ ? 0 : result.notes.size();
  all_complete_ &= (result.complete() && !result.columns_differ() &&
                    (!result.live || result.live->undecided == 0)) ||
                   table.only_side;
  within_tolerance_ += result.within_tolerance;
  one_sided_ |= table.only_side.has_value();
  if (!table.is_last()) return "";

  std::string text = NotComparedLine(result.not_compared);
  if (!text.empty()) text += '\n';
  if (table.of_folders && one_sided_)
    text += "The folders were compared file by file. If each is one table, pass --one-table.\n";
  if (notes_ != 0)
    absl::StrAppend(&text, "See the ", Counted(notes_, "note"),
                    " above. With --schema, a note counts as a difference.\n");
  const std::string of_all = " of " + Counted(table.count, "table");
  if (unreadable_ != 0) {
    const uint64_t same = table.count - unreadable_ - differing_ - undecided_;
    absl::StrAppend(&text, ShowCount(unreadable_), of_all, " could not be compared.");
    if (unreadable_ < table.count)
      absl::StrAppend(&text, " Of the others, ", ShowCount(same), same == 1 ? " is" : " are",
                      " the same and ", ShowCount(differing_),
                      differing_ == 1 ? " differs." : " differ.");
  } else if (differing_ != 0) {
    absl::StrAppend(&text, ShowCount(differing_), of_all,
                    differing_ == 1 ? " differs." : " differ.", all_complete_ ? " " : "",
                    all_complete_ ? AllShown(within_tolerance_) : "");
  } else if (undecided_ != 0) {
    text += "No row is known to differ.";
  } else {
    text += table.count == 1
                ? "The table is the same."
                : absl::StrCat("All ", ShowCount(table.count), " tables are the same.");
  }
  if (undecided_ != 0)
    absl::StrAppend(&text, " ", ShowCount(undecided_), of_all, undecided_ == 1 ? " is" : " are",
                    " undecided.");
  if (within_tolerance_ != 0)
    absl::StrAppend(&text, " ", Counted(within_tolerance_, "row"),
                    within_tolerance_ == 1 ? " differs" : " differ", " only within tolerance.");
  return text;
}

}  // namespace curvesum::verify
