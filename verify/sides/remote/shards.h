#ifndef CURVESUM_VERIFY_SIDES_REMOTE_SHARDS_H_
#define CURVESUM_VERIFY_SIDES_REMOTE_SHARDS_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/input/source.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// Has every shard answer `request` by AnswerForShard, and gives `take` the answers in any order.
using ShardRunner = std::function<absl::Status(
    const std::string& request, const std::function<absl::Status(std::string_view answer)>& take)>;

// A table whose rows lie in shards that keep nothing between requests, as Spark's partitions do. It
// gives no line numbers. The shards run this same code, and are trusted.
// `no_rows` supplies the columns.
Side SideOfShards(std::shared_ptr<input::Dataset> no_rows, ShardRunner run);

// Reads one shard once, for the bytes of a request.
absl::StatusOr<std::string> AnswerForShard(std::unique_ptr<input::Source> shard,
                                           std::string_view bytes, Control& control);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_REMOTE_SHARDS_H_
