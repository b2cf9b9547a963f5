#include "curvesum/input/database_session.h"

#include <future>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/input/plugins/plugin.h"

namespace curvesum::input {

DatabaseSession::DatabaseSession(const DatabaseAddress& address, const InputOptions& flags,
                                 const FindOptions& options)
    : options_{address, flags.connections, nullptr},
      control_(options.control),
      progress_(options.file.table_progress) {
  options_.waits = std::make_shared<Waits>(flags, [this](std::string_view line) {
    if (control_ != nullptr) control_->Say(absl::StrCat(url(), ": ", line));
  });
  if (control_ != nullptr) control_->OnStop([waits = options_.waits] { waits->Interrupt(); });
}

absl::Status DatabaseSession::Connect() {
  database_ = nullptr;
  failed_ = false;
  // A server that does not answer must not cost its time-out for each of many tables.
  const Clock::time_point start = Clock::now();
  if (start < next_attempt_) return refusal_;
  absl::StatusOr<std::shared_ptr<Database>> database = NewConnection();
  refusal_ = database.status();
  if (!database.ok()) next_attempt_ = start + 4 * (Clock::now() - start);
  CURVESUM_ASSIGN_OR_RETURN(database_, std::move(database));
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<Database>> DatabaseSession::NewConnection() const {
  CURVESUM_ASSIGN_OR_RETURN(DatabasePlugin* const connect,
                            LoadPlugin<DatabasePlugin>(options_.address.engine));
  if (control_ == nullptr) return connect(options_);
  const auto result = std::make_shared<absl::StatusOr<std::shared_ptr<Database>>>();
  CURVESUM_RETURN_IF_ERROR(control_->WatchOrLeave(
      [result, connect, options = options_] { *result = connect(options); }));
  CURVESUM_ASSIGN_OR_RETURN(std::shared_ptr<Database> database, std::move(*result));
  control_->OnStop([weak = std::weak_ptr(database)] {
    if (const std::shared_ptr<Database> open = weak.lock()) open->Interrupt();
  });
  return database;
}

absl::StatusOr<NewSnapshot> DatabaseSession::Renew(const CatalogueEntry& table, Renewal renewal) {
  Release();
  NewSnapshot snapshot = {.reconnected = database_ == nullptr || !database_->can_renew()};
  if (snapshot.reconnected) {
    CURVESUM_RETURN_IF_ERROR(At("cannot connect again", Connect()));
    if (const absl::Status held = Watched([&] { return HoldNothing(); }); !held.ok()) {
      database_ = nullptr;
      return held;
    }
  }
  if (present_ && !present_->contains(table.qualified())) return DroppedDuringTheRun();

  const absl::Status status = Watched([&] {
    if (!renewal.of_copy) CURVESUM_RETURN_IF_ERROR(database_->Renew(table, renewal.for_scan));
    CURVESUM_ASSIGN_OR_RETURN(snapshot.feeds, database_->FeedsOf(table, renewal.of_copy));
    return renewal.of_copy ? database_->Renew(table, renewal.for_scan) : absl::OkStatus();
  });
  if (absl::IsAborted(status)) database_ = nullptr;  // Its catalogue is out of date.
  CURVESUM_RETURN_IF_ERROR(status);
  return snapshot;
}

absl::Status DatabaseSession::HoldNothing() {
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<CatalogueEntry> catalogue, database_->Catalogue());
  present_.emplace();
  for (const CatalogueEntry& table : catalogue) present_->insert(table.qualified());
  ChosenTables none = {{}, chosen_.excluded, chosen_.derived};
  none.excluded.insert(none.excluded.end(), chosen_.read.begin(), chosen_.read.end());
  CURVESUM_RETURN_IF_ERROR(database_->Hold(none));
  return database_->Release();
}

void DatabaseSession::Release() {
  if (Recover() && !Watched([&] { return database_->Release(); }).ok()) database_ = nullptr;
}

bool DatabaseSession::Recover() {
  if (!std::exchange(failed_, false) || database_ == nullptr) return database_ != nullptr;
  // To keep the snapshot is worth a short wait, but not the rest of a large table.
  constexpr std::chrono::seconds kPatience(1);
  std::future<absl::Status> recovery = std::async(std::launch::async | std::launch::deferred,
                                                  [this] { return database_->Recover(); });
  const bool late = recovery.wait_for(kPatience) == std::future_status::timeout;
  if (late) {
    waits().Interrupt();
    database_->Interrupt();
  }
  if (!recovery.get().ok() || late) database_ = nullptr;
  if (late) waits().Resume();
  return database_ != nullptr;
}

}  // namespace curvesum::input
