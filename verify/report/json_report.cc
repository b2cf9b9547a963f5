#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/json_text.h"
#include "curvesum/base/text.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/type_names.h"
#include "curvesum/verify/diff/side_pair.h"
#include "curvesum/verify/manifest/json_entry.h"
#include "curvesum/verify/report/not_compared.h"
#include "curvesum/verify/report/reports.h"

namespace curvesum::verify {
namespace {

Json SideJson(const DiffResult::SideResult& side, bool compared) {
  Json json = {{"source", JsonBytes(side.name)}, {"sketch", side.is_sketch}};
  json["digest"] = compared ? Json(side.digest) : Json();
  json["elements"] = compared ? Json(side.elements) : Json();
  Json& types = json["types_applied"] = Json::array();
  for (const auto& [name, type] : side.carried_types)
    types.push_back({{"column", JsonBytes(name)}, {"type", record::NameOf(type)}});
  return json;
}

Json NoteJson(const Note& note) {
  // In the order of Note::Kind.
  constexpr std::array kKinds = {"sequence", "primary_key", "not_null", "narrower_type"};
  return {{"kind", kKinds[static_cast<size_t>(note.kind)]},
          {"side", kSideNames[note.side]},
          {"column", note.column.empty() ? Json() : JsonBytes(note.column)},
          {"text", Printable(note.text)}};
}

void AddLiveAndScript(const DiffResult& result, Json& json) {
  if (const std::optional<LiveOutcome>& live = result.live) {
    json["settled"] = live->settled;
    json["undecided"] = live->undecided;
    json["undecided_cause"] = live->cause.empty() ? Json() : Json(live->cause);
    json["waited_out"] = live->waited_seconds != 0;
  } else {
    json["being_written"] = result.being_written;
  }
  if (const std::optional<ScriptTotals>& script = result.script) {
    json["sql"] = {{"file", JsonBytes(script->file)},
                   {"inserts", script->inserts},
                   {"updates", script->updates},
                   {"deletes", script->deletes}};
  }
}

void AppendOccurrences(const Occurrences& occurrences, const input::Origins& meaning,
                       std::string& line) {
  Json numbers = Json::array();
  Json files = Json::array();
  for (const uint64_t origin : occurrences.origins) {
    if (origin == 0) break;
    numbers.push_back(input::Origins::NumberOf(origin));
    if (const std::string* file = meaning.FileOf(origin)) files.push_back(JsonBytes(*file));
  }
  if (!files.empty()) absl::StrAppend(&line, R"(,"file":)", JsonLine(files[0]));
  if (!numbers.empty())
    absl::StrAppend(&line, R"(,"line":)", input::Origins::NumberOf(occurrences.origins[0]));
  if (occurrences.copies == 1) return;
  absl::StrAppend(&line, R"(,"copies":)", occurrences.copies);
  if (!files.empty()) absl::StrAppend(&line, R"(,"files":)", JsonLine(files));
  if (!numbers.empty()) absl::StrAppend(&line, R"(,"lines":)", JsonLine(numbers));
}

// Rows are written by hand, since a Json object takes quadratic time in its members.
class JsonReport final : public DiffListener {
 public:
  JsonReport(Printer print, bool quiet) : print_(std::move(print)), quiet_(quiet) {}

  absl::Status Begin(const DiffResult& result) override {
    result_ = &result;
    table_ =
        result.table ? absl::StrCat(R"(,"table":)", JsonLine(JsonBytes(result.table->name))) : "";
    names_.clear();
    for (const input::SourceColumn& column : result.schema.columns) {
      names_.push_back(JsonLine(IsUtf8(column.name) ? column.name : Printable(column.name)));
    }
    return absl::OkStatus();
  }

  absl::Status Show(const Change& change) override {
    const bool paired = change[0] != nullptr && change[1] != nullptr;
    if (paired) ++pairs_;
    std::string lines;
    for (const size_t side : {0, 1}) {
      if (change[side] == nullptr) continue;
      absl::StrAppend(&lines, R"({"kind":"row")", table_, R"(,"side":")", kSideNames[side],
                      R"(","count":)", change[side]->count);
      AppendRow(*change[side], lines);
      if (change[side]->element)
        AppendOccurrences(change[side]->occurrences, result_->sides[side].origins, lines);
      if (paired) absl::StrAppend(&lines, R"(,"pair":)", pairs_);
      if (result_->live)
        lines += change[side]->undecided ? R"(,"state":"undecided")" : R"(,"state":"different")";
      lines += "}\n";
    }
    return print_(lines);
  }

  absl::Status End() override {
    const DiffResult& result = *result_;
    if (quiet_ && result.is_unremarkable() && !result.table->is_last()) return absl::OkStatus();
    const bool exact = result.rows == DiffResult::Rows::kCounted;
    Json json = {{"kind", "summary"}, {"format_version", kFormatVersion}};
    if (result.table) json["table"] = JsonBytes(result.table->name);
    json["same"] = result.same();
    json["complete"] = result.complete();
    if (!result.error.empty()) json["error"] = Printable(result.error);
    for (const size_t side : {0, 1})
      json[absl::StrCat("only_", kSideNames[side])] =
          exact ? Json(result.sides[side].only) : Json();
    json["changed"] = result.changed ? Json(*result.changed) : Json();
    json["within_tolerance"] = result.within_tolerance;
    json["counts_exact"] = exact;
    AddLiveAndScript(result, json);
    if (const std::optional<TableInSet>& table = result.table) {
      json["tables"] = table->count;
      json["table_only"] = table->only_side ? Json(kSideNames[*table->only_side]) : Json();
      if (!table->right_name.empty()) json["table_right"] = JsonBytes(table->right_name);
    }
    if (result.rows == DiffResult::Rows::kEstimated) json["estimate"] = result.estimate;
    for (const size_t side : {0, 1})
      json[absl::StrCat("columns_only_", kSideNames[side])] =
          JsonList(result.sides[side].only_columns);
    for (const size_t side : {0, 1})
      json[kSideNames[side]] =
          SideJson(result.sides[side], result.rows != DiffResult::Rows::kNotCompared);
    if (!result.table || result.table->is_last())
      json["not_compared"] = JsonList(NamesOf(result.not_compared));
    Json& paired = json["columns_paired"] = Json::array();
    for (const auto& [left, right] : result.paired_columns)
      paired.push_back({{"left", JsonBytes(left)}, {"right", JsonBytes(right)}});
    Json& notes = json["notes"] = Json::array();
    for (const Note& note : result.notes) notes.push_back(NoteJson(note));
    Json& by_column = json["changed_by_column"] = Json::object();
    for (const auto& [name, rows] : ChangedColumns(result))
      by_column[IsUtf8(name) ? name : Printable(name)] = rows;
    json["pairs_counted"] = result.pairs_counted;
    json["pairs_examined"] = result.pairs_examined;
    Json& findings = json["differing_columns"] = Json::array();
    for (const Finding& finding : result.findings) {
      findings.push_back({{"column", JsonBytes(finding.column)},
                          {"pairs", finding.pairs},
                          {"cause", JsonBytes(finding.cause)},
                          {"flags", JsonList(finding.flags)},
                          {"config", JsonList(finding.config)}});
    }
    return print_(JsonLine(json) + "\n");
  }

 private:
  void AppendRow(const DifferingRow& row, std::string& line) const {
    if (!row.element)
      return absl::StrAppend(&line, R"(,"fingerprint":")",
                             absl::BytesToHexString(row.fingerprint.bytes()), "\"");
    if (names_.empty()) {
      absl::StrAppend(&line, R"(,"element":)", JsonLine(JsonBytes(*row.element)));
    } else {
      const record::Cells cells = record::CellsOf(*row.element);
      for (size_t i = 0; i < cells.size(); ++i) {
        absl::StrAppend(&line, i == 0 ? R"(,"row":{)" : ",", names_[i], ":",
                        cells[i] ? JsonLine(JsonBytes(*cells[i])) : "null");
      }
      line += '}';
    }
  }

  Printer print_;
  bool quiet_;
  const DiffResult* result_ = nullptr;
  std::string table_;               // Its member in a row, if there are many.
  std::vector<std::string> names_;  // Of the columns, as JSON.
  uint64_t pairs_ = 0;
};

}  // namespace

std::unique_ptr<DiffListener> NewJsonReport(Printer print, bool quiet) {
  return std::make_unique<JsonReport>(std::move(print), quiet);
}

}  // namespace curvesum::verify
