#include "curvesum/cli/sum.h"

#include <algorithm>
#include <utility>

namespace curvesum::cli {

absl::Status Sum::Start() {
  if (set_) return absl::OkStatus();
  absl::StatusOr<Multiset> set = Multiset::Create(first_->suite());
  return set.ok() ? set_.emplace(*std::move(set)).Merge(*first_) : set.status();
}

absl::Status Sum::Add(const Digest& term) {
  if (!first_) {
    first_ = term;
    return absl::OkStatus();
  }
  const absl::Status started = Start();
  return started.ok() ? set_->Merge(term) : started;
}

absl::Status Sum::Subtract(const Digest& term) {
  const absl::Status started = Start();
  return started.ok() ? set_->Subtract(term) : started;
}

Digest Sum::digest() const { return set_ ? set_->digest() : *first_; }

absl::Status Total::Add(const Summary& part) {
  absl::Status status = sum_.Add(part.digest);
  elements_ += part.elements;
  for (const ColumnSummary& each : part.columns) {
    Column& column = columns_[each.name];
    column.cells += part.elements;
    column.nulls += each.nulls;
    if (each.digest) status.Update(column.sum.Add(*each.digest));
  }
  return status;
}

Summary Total::summary() const {
  Summary total = {.digest = sum_.digest(), .elements = elements_};
  for (const auto& [name, column] : columns_) {
    total.columns.push_back({name, column.nulls});
    if (column.sum.has_terms()) total.columns.back().digest = column.sum.digest();
  }
  return total;
}

bool Total::columns_differ() const {
  return std::ranges::any_of(columns_, [this](const auto& named) {
    return named.second.cells != 0 && named.second.cells != elements_;
  });
}

}  // namespace curvesum::cli
