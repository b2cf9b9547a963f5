#ifndef CURVESUM_INPUT_DATASET_H_
#define CURVESUM_INPUT_DATASET_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/base/interface.h"
#include "curvesum/input/feed.h"
#include "curvesum/input/options/flags.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/source.h"
#include "curvesum/input/storage/file.h"
#include "curvesum/input/storage/storage.h"

namespace curvesum::input {

// What a dataset tells about itself before any flag is applied.
struct DatasetInfo {
  // The last two are only for sides: a table that a program holds, and the sketches of many.
  enum class Kind : uint8_t { kFile, kFolder, kTable, kDatabase, kMemory, kSketches };

  Kind kind = Kind::kFile;
  // These are filled as far as FindOptions::inference asks.
  // The one that a file calls for, or that all the files of a folder do if it is a table's.
  std::string extension = {};
  std::string refusal = {};  // Why a file must not be read unless the user names its format.
  // The rest are for a folder.
  std::vector<std::string> partition_columns = {};  // Those that the names of its subfolders give.
  bool separate_files = false;                      // Whether some file is not named as a part.
  bool all_are_tables = false;                      // Whether every name has a table's ending.

  bool is_database() const { return kind == Kind::kTable || kind == Kind::kDatabase; }
};

struct TableOutline {
  std::string name;
  std::vector<std::string> columns = {};  // As the table spells them. A folder does not say.
  std::string suffix = {};                // What follows the dataset's own name to name it.
  // These three are as in CatalogueEntry.
  std::string schema = {};
  bool on_path = false;
  bool late = false;
  bool is_file = false;  // Of a folder. Like any table among others, it may be empty.
};

// The tables that the flags choose, and an account of the rest.
struct TableList {
  std::vector<TableOutline> tables = {};
  std::vector<NotCompared> not_compared = {};
  std::string incomplete = {};  // Why there may be more tables than these, if there may be.
  bool narrow = false;          // Whether it was stored by a release that may have listed fewer.
  bool may_hide = false;        // Whether a table that was asked for by name may be there unseen.
};

// What the names and first bytes of files may tell, where the flags give no format.
enum class Inference : uint8_t { kNothing, kWhetherLinesAreSafe, kFormat };

struct FindOptions {
  Flags flags = {};  // As the user gave them. They choose the tables.
  Inference inference = Inference::kFormat;
  FileOptions file = {};
  Control* control = nullptr;  // If there is one, it can stop a wait for a server.

  bool looks_inside() const {
    return inference == Inference::kFormat && !flags.has("format") && !flags.is_on("raw");
  }
};

struct NewSnapshot {
  bool reconnected = false;  // Whether the sources that were opened before are of no more use.
  std::vector<Feed> feeds = {};
};

// What a user's name stands for: a file or pipe, a folder, a database, or one of its tables. Errors
// do not give its name.
class Dataset : public Interface {
 public:
  // An existing path wins over a URL. For a URL, this connects and starts the snapshot.
  static absl::StatusOr<std::unique_ptr<Dataset>> Find(const std::string& name,
                                                       FindOptions options);
  static bool NamesADatabase(const std::string& name);
  // The URL for the path of an SQLite file, which may have a `#table` after it.
  static std::optional<std::string> UrlOfFile(const std::string& name);

  // Never a database, but it may be in a bucket.
  static absl::StatusOr<std::unique_ptr<Dataset>> AtPath(const std::string& path,
                                                         FindOptions options);

  // A path as it was given, or a URL without its secrets.
  virtual std::string name() const = 0;
  // It may list a folder, or read the start of a file.
  virtual DatasetInfo Describe() const = 0;

  // Set for one table of a database.
  virtual std::optional<TableOutline> table() const { return std::nullopt; }
  // Null unless it is a file or a pipe that has not been opened as a source.
  virtual File* file() { return nullptr; }

  // These two are for a database, whose tables share its connection and are read one at a time, or
  // for a folder that is read file by file. Table takes a name from the list.
  virtual absl::StatusOr<TableList> Tables();
  virtual absl::StatusOr<std::unique_ptr<Dataset>> Table(const std::string& name);

  // Takes the options of valid flags. Only a database may be opened again, and a whole one needs a
  // query.
  // `threads` are for a source that has to be read before its columns are known.
  virtual absl::StatusOr<std::unique_ptr<Source>> Open(const InputOptions& options,
                                                       int threads) = 0;

  // These are for one table of a database. Renew goes on in a new snapshot, which holds only this
  // table. Release ends it, and then only Renew may follow.
  virtual absl::StatusOr<NewSnapshot> Renew(Renewal renewal);
  virtual void Release() {}
  // Whether its server is seen to have taken writes since it was opened.
  virtual bool WasWritten() { return false; }

 protected:
  static absl::StatusOr<std::unique_ptr<Dataset>> In(std::shared_ptr<Storage> storage,
                                                     const std::string& path, FindOptions options);

 private:
  static std::unique_ptr<Dataset> NewFolderDataset(std::shared_ptr<Storage> storage,
                                                   std::string path, FindOptions options);
  static absl::StatusOr<std::unique_ptr<Dataset>> ConnectToDatabase(std::string_view url,
                                                                    const FindOptions& options);
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_DATASET_H_
