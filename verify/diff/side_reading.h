#ifndef CURVESUM_VERIFY_DIFF_SIDE_READING_H_
#define CURVESUM_VERIFY_DIFF_SIDE_READING_H_

#include <optional>
#include <vector>

#include "curvesum/input/adjusted_source.h"
#include "curvesum/input/options/flags.h"
#include "curvesum/input/source.h"

namespace curvesum::verify {

// How one side's cells came by their spellings.
struct SideReading {
  struct Column {
    input::SourceColumn source;
    std::optional<table::OwnType> carried_type = {};
    bool shortened = false;  // By --round or --truncate.
    bool zoned = false;      // By --time-zone.

    // Whether a flag or the other side's type has spelled its cells anew.
    bool is_respelled() const { return source.given_type || carried_type || shortened; }
  };

  input::InputOptions options;
  std::vector<Column> columns = {};  // Those of `common`.

  // `adjustment` is for the side's own `schema`.
  static SideReading Of(const input::Flags& flags, const input::Schema& schema,
                        const input::Adjustment& adjustment, const input::Schema& common);
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_SIDE_READING_H_
