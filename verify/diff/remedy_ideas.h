#ifndef CURVESUM_VERIFY_DIFF_REMEDY_IDEAS_H_
#define CURVESUM_VERIFY_DIFF_REMEDY_IDEAS_H_

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/verify/diff/changed_rows.h"
#include "curvesum/verify/diff/remedy.h"
#include "curvesum/verify/diff/side_reading.h"

namespace curvesum::verify {

// The remedies that are worth trying on a column in which all of `pairs` differ, with the likeliest
// and the shortest first. None of them has been tried.
std::vector<Remedy> RemedyIdeas(size_t column, std::span<const CellPairs* const> pairs,
                                const std::array<SideReading, 2>& readings);

// What two different cells have in common, if anything, whether or not a flag allows for it.
std::string RemarkOn(std::string_view left, std::string_view right);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_REMEDY_IDEAS_H_
