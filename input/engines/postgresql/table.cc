#include "curvesum/input/engines/postgresql/table.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/postgresql/catalogue.h"
#include "curvesum/input/engines/postgresql/values.h"
#include "curvesum/input/formats/delimited/dialect.h"
#include "curvesum/input/formats/delimited/row_reader.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/text_row_encoder.h"

namespace curvesum::input {
namespace {

using Column = PostgresConnection::Column;
using Rows = PostgresConnection::Rows;

constexpr int kVersionWithPageRanges = 140000;

// These have two codes for some characters, and both become the same UTF-8.
absl::Status RequireExactText(PostgresConnection& connection, const std::string& select) {
  const std::string_view encoding = connection.encoding();
  if (encoding != "EUC_JP" && encoding != "EUC_JIS_2004" && encoding != "EUC_TW")
    return absl::OkStatus();
  CURVESUM_ASSIGN_OR_RETURN(const Rows lossy,
                            connection.QueryAsUser(absl::Substitute(R"(
      SELECT FROM (SELECT pg_catalog.convert_to(ROW(q.*)::pg_catalog.text, '$0') AS own FROM ($1
      ) AS q) AS texts
      WHERE pg_catalog.convert(pg_catalog.convert(own, '$0', 'UTF8'), 'UTF8', '$0') OPERATOR(pg_catalog.<>) own
      LIMIT 1)",
                                                                    encoding, select)));
  if (lossy.empty()) return absl::OkStatus();
  return absl::DataLossError(
      absl::StrCat("it has a character that ", encoding,
                   " writes in two ways, which UTF-8 cannot tell apart; "
                   "read that column's bytes with --query and convert_to(column, '",
                   encoding, "')"));
}

// Which cells of the rows that COPY sends are wanted.
struct Selection {
  size_t width = 0;
  std::vector<std::pair<size_t, table::OwnType>> cells = {};
};

class CopyCursor final : public Cursor {
 public:
  CopyCursor(PostgresSession& session, const PostgresReading& reading, const Selection& selection,
             bool details, bool with_version)
      : session_(session),
        reading_(reading),
        selection_(selection),
        details_(details),
        with_version_(with_version) {}
  ~CopyCursor() override { session_.pool.Drop(); }

  absl::Status Fetch(Chunk& chunk) override {
    CURVESUM_RETURN_IF_ERROR(session_.pool.Fetch(chunk));
    if (chunk.rows > 0 || reading_.reach != SqlReach::kOtherTables) return absl::OkStatus();
    CURVESUM_ASSIGN_OR_RETURN(const auto changed, ChangedTables(session_.connection));
    return changed.empty() ? absl::OkStatus() : ChangedAfterSnapshot(changed.begin()->second);
  }

  absl::Status Complete(Chunk& chunk) const override {
    RowReader reader(chunk.raw, dialect_);
    std::vector<std::string_view> cells(selection_.width + (with_version_ ? 1 : 0));
    std::array<std::string, 2> room;
    for (uint64_t row = 0; row < chunk.rows; ++row) {
      if (reader.done() || reader.Next(cells) != cells.size())
        return absl::DataLossError("the server sent a malformed row");
      CURVESUM_RETURN_IF_ERROR(reader.Decode(cells));
      chunk.spelled.AddRow();
      if (details_) chunk.printed.AddRow();
      if (with_version_ && !absl::SimpleAtoi(cells.back(), &chunk.versions.emplace_back()))
        return absl::DataLossError("the server sent a malformed xmin");
      for (size_t i = 0; i < selection_.cells.size(); ++i) {
        const auto& [position, type] = selection_.cells[i];
        const std::string_view text = cells[position];
        if (table::IsNull(text)) continue;
        SpellPrinted(type, text, i, chunk.spelled, room);
        if (details_ && type.type != ValueType::kText && type.type != ValueType::kHex)
          chunk.printed.Set(i, text);
      }
    }
    return absl::OkStatus();
  }

 private:
  PostgresSession& session_;
  const PostgresReading& reading_;
  const Selection& selection_;
  bool details_;
  bool with_version_;  // Whether the row's xmin follows its cells.
  Dialect dialect_ = {.format = Format::kPgText, .delimiter = '\t', .null = {"\\N"}};
};

class PostgresTable final : public TypedTable {
 public:
  PostgresTable(std::shared_ptr<PostgresSession> session, PostgresReading reading,
                Description description)
      : session_(std::move(session)), reading_(std::move(reading)) {
    description_ = std::move(description);
    description_.engine = table::Engine::kPostgresql;
    for (const Column& column : reading_.columns) {
      description_.names.push_back(column.name);
      description_.native_types.push_back(column.native_type);
    }
  }

  absl::StatusOr<Layout> Select(std::span<const size_t> positions) override {
    const bool is_query = !reading_.query.empty();
    positions_.assign(positions.begin(), positions.end());
    select_ = is_query ? reading_.query : reading_.Select(positions);
    selection_.width = is_query ? reading_.columns.size() : positions.size();
    session_->connection.WorkOn(reading_.subject, reading_.oids);
    CURVESUM_RETURN_IF_ERROR(RequireExactText(session_->connection, select_));
    std::vector<std::optional<table::OwnType>> types;
    for (const size_t position : positions) {
      const Column& column = reading_.columns[position];
      selection_.cells.emplace_back(is_query ? position : types.size(), column.type);
      types.emplace_back(WithModifier(column.type, column.modifier));
    }
    return types;
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Open(size_t /*stream*/,
                                               const ReadOptions& options) override {
    session_->connection.WorkOn(reading_.subject, reading_.oids);
    if (options.condition && reading_.query.empty()) return OpenSome(*options.condition, options);
    const bool by_ranges = options.parts || options.wanted_parts || session_->pool.has_helpers();
    if (by_ranges && !ranges_) {
      CURVESUM_ASSIGN_OR_RETURN(ranges_, FindRanges());
    }
    std::vector<CopyPool::Request> requests;
    if (!by_ranges || ranges_->empty()) requests.push_back({select_});
    for (size_t i = 0; by_ranges && i < ranges_->size(); ++i) {
      if (options.Wants(i)) requests.push_back({reading_.Select(positions_, &(*ranges_)[i]), i});
    }
    session_->pool.Start(std::move(requests), reading_.reach == SqlReach::kNothing, TablesAhead());
    return std::make_unique<CopyCursor>(*session_, reading_, selection_, options.details, false);
  }

 private:
  std::unique_ptr<Cursor> OpenSome(const std::string& condition, const ReadOptions& options) {
    const PostgresScan::Heap& whole = reading_.scan.whole;
    const PostgresScan::Range range = {whole.from, {whole.condition, condition}};
    const bool with_version =
        !reading_.scan.heaps.empty();  // Or else there is none that we may read.
    session_->pool.Start({{reading_.Select(positions_, &range, with_version)}}, /*shared=*/false,
                         {});
    return std::make_unique<CopyCursor>(*session_, reading_, selection_, options.details,
                                        with_version);
  }
  absl::StatusOr<std::vector<PostgresScan::Range>> FindRanges() const {
    std::vector<PostgresScan::Range> ranges;
    if (reading_.reach != SqlReach::kOtherTables &&
        session_->connection.version() >= kVersionWithPageRanges)
      ranges = reading_.scan.Ranges();
    if (ranges.empty() || !reading_.sql.filters()) return ranges;
    // If an index finds the rows, each range would go through it again.
    CURVESUM_ASSIGN_OR_RETURN(const Rows plan,
                              session_->connection.QueryAsUser("EXPLAIN " + select_));
    if (std::ranges::any_of(
            plan, [](const auto& line) { return absl::StrContains(line[0], "Index Cond:"); }))
      ranges.clear();
    return ranges;
  }

  // The filter in them is sound only if it is this table's, which has been checked.
  std::span<const std::string> TablesAhead() const {
    const auto next = session_->next_expected.find(reading_.subject);
    if (next == session_->next_expected.end() || reading_.sql.Where() != session_->expected_where)
      return {};
    const std::span<const std::string> rest = std::span(session_->expected).subspan(next->second);
    return rest.first(std::min(rest.size(), session_->most_ahead));
  }

  std::shared_ptr<PostgresSession> session_;
  PostgresReading reading_;
  std::vector<size_t> positions_;
  std::string select_;  // Of all the rows.
  Selection selection_;
  std::optional<std::vector<PostgresScan::Range>> ranges_;
};

}  // namespace

std::string PostgresReading::Select(std::span<const size_t> positions,
                                    const PostgresScan::Range* range, bool with_version) const {
  const auto add = [&](std::string* out, size_t position) { *out += values[position]; };
  return absl::StrCat(
      "SELECT ", absl::StrJoin(positions, ", ", add), with_version ? ", xmin" : "", " FROM ",
      range != nullptr ? range->from : scan.whole.from,
      sql.Where(range != nullptr ? range->conditions : std::vector{scan.whole.condition}));
}

std::unique_ptr<TypedTable> NewPostgresTable(std::shared_ptr<PostgresSession> session,
                                             PostgresReading reading,
                                             TypedTable::Description description) {
  return std::make_unique<PostgresTable>(std::move(session), std::move(reading),
                                         std::move(description));
}

}  // namespace curvesum::input
