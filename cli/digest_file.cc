#include "curvesum/cli/digest_file.h"

#include <cstdint>
#include <list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/cli/input/byte_source.h"
#include "curvesum/cli/input/file_source.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/read_elements.h"
#include "curvesum/hash/multiset.h"

namespace curvesum::cli {

absl::StatusOr<CountedDigest> DigestFile(const std::string& path, const InputOptions& options,
                                         const Multiset& empty, int threads) {
  absl::StatusOr<std::unique_ptr<ByteSource>> source = OpenFile(path);
  if (!source.ok()) return source.status();

  std::list<Multiset> shares;  // One for each thread.
  const absl::StatusOr<uint64_t> elements =
      ReadElements(*std::move(source), options, {.threads = threads}, [&] {
        return [&share = shares.emplace_back(empty)](std::span<const std::string_view> batch) {
          share.AddAll(batch);
          return absl::OkStatus();
        };
      });
  if (!elements.ok()) return elements.status();

  for (; shares.size() > 1; shares.pop_back()) {
    if (absl::Status status = shares.front().Merge(shares.back().digest()); !status.ok()) {
      return status;
    }
  }
  return CountedDigest{.digest = shares.front().digest(), .elements = *elements};
}

}  // namespace curvesum::cli
