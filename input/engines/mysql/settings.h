#ifndef CURVESUM_INPUT_ENGINES_MYSQL_SETTINGS_H_
#define CURVESUM_INPUT_ENGINES_MYSQL_SETTINGS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/mysql/option_files.h"

namespace curvesum::input {

// Those of MySQL's own client, from the weakest to the strongest.
enum class SslMode : uint8_t { kDisabled, kPreferred, kRequired, kVerifyCa, kVerifyIdentity };

// Where and how to connect.
struct MysqlSettings {
  // The URL wins wherever it says anything.
  static absl::StatusOr<MysqlSettings> Of(const DatabaseAddress& address,
                                          const MysqlOptions& files);

  // Null if neither the URL nor a file has it.
  const char* Find(const char* name) const {
    const auto found = options.find(name);
    return found != options.end() ? found->second.c_str() : nullptr;
  }

  MysqlOptions options;
  unsigned port = 0;
  bool over_socket = false;
  SslMode ssl_mode = SslMode::kPreferred;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_MYSQL_SETTINGS_H_
