#ifndef CURVESUM_VERIFY_SQL_SQL_TABLE_H_
#define CURVESUM_VERIFY_SQL_SQL_TABLE_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/input/adjusted_source.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/source.h"
#include "curvesum/input/table_rules.h"
#include "curvesum/table/cell_rule.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/sql/dialect.h"

namespace curvesum::verify {

// A column of a database, with what a diff makes of its values before it compares them.
struct ComparedColumn : SqlColumn {
  // Whether a value that the column spells so is compared as `compared`.
  bool ReadsAs(table::Cell own, table::Cell compared) const;

  // The column's own spellings that may stand for a value of the type `from`, the likeliest first.
  // ReadsAs tells which of them do.
  std::vector<std::string> FormsOf(std::string_view value,
                                   const std::optional<table::OwnType>& from) const;

  // Whether those are all the forms of a compared value that are met in practice.
  bool has_few_forms() const;

  input::SourceColumn source;
  std::optional<table::OwnType> carried_type;
  bool is_expression = false;
};

// A table of an engine whose SQL is known.
struct SqlTable {
  // It has the columns that the adjustment keeps. There is none for any other source.
  static std::optional<SqlTable> Of(const input::Schema& schema,
                                    const input::Adjustment& adjustment,
                                    const input::InputOptions& options);

  // The places among `columns` of those with these names of their own, if all are there.
  std::optional<std::vector<size_t>> Find(std::span<const std::string> names) const;

  table::Engine engine;
  const Dialect* dialect;
  input::TableLayout layout = {};  // It is empty for a view.
  std::vector<ComparedColumn> columns = {};
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SQL_SQL_TABLE_H_
