#ifndef CURVESUM_INPUT_DATABASE_SESSION_H_
#define CURVESUM_INPUT_DATABASE_SESSION_H_

#include <chrono>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/waits.h"
#include "curvesum/input/feed.h"
#include "curvesum/input/options/options.h"

namespace curvesum::input {

// The connection to a database, and the job that may stop the waits for it.
class DatabaseSession {
 public:
  DatabaseSession(const DatabaseAddress& address, const InputOptions& flags,
                  const FindOptions& options);
  DatabaseSession(const DatabaseSession&) = delete;
  DatabaseSession& operator=(const DatabaseSession&) = delete;
  ~DatabaseSession() { options_.waits->Interrupt(); }

  // Starts a new snapshot, in place of any other.
  absl::Status Connect();

  // These two require a connection.
  Database& database() const { return *database_; }
  // Returns work(), which may wait for the database.
  template <typename Work>
  auto Watched(Work work) -> decltype(work()) {
    decltype(work()) result;
    const auto run = [&] {
      result = work();
      return absl::OkStatus();
    };
    if (absl::Status stop = control_ != nullptr ? control_->Watch(run) : run(); !stop.ok())
      result = stop;
    failed_ |= !StatusIn(result).ok();
    return result;
  }

  // The tables that count under their own names, which Renew has to know.
  void AccountFor(ChosenTables tables) { chosen_ = std::move(tables); }
  // As the methods of Dataset.
  absl::StatusOr<NewSnapshot> Renew(const CatalogueEntry& table, Renewal renewal);
  void Release();

  // Clears away what any failure has left. Returns whether there is still a connection.
  bool Recover();

  Waits& waits() const { return *options_.waits; }
  const auto& progress() const { return progress_; }
  // Without its secrets and its table.
  const std::string& url() const { return options_.address.shown; }

 private:
  using Clock = std::chrono::steady_clock;

  absl::StatusOr<std::shared_ptr<Database>> NewConnection() const;
  absl::Status HoldNothing();

  ConnectOptions options_;
  Control* control_;  // Or null.
  decltype(FileOptions::table_progress) progress_;
  std::shared_ptr<Database> database_;
  ChosenTables chosen_;
  std::optional<std::set<std::string>> present_;  // The qualified names, after connecting again.
  bool failed_ = false;
  absl::Status refusal_;  // Why the last attempt to connect failed.
  Clock::time_point next_attempt_;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_DATABASE_SESSION_H_
