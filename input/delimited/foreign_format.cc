#include "curvesum/input/delimited/foreign_format.h"

#include "absl/strings/str_cat.h"

namespace curvesum::input {

absl::Status RefuseForeignFormat(std::string_view head) {
  const auto refuse = [](std::string_view format, std::string_view remedy) {
    return absl::InvalidArgumentError(absl::StrCat("this is ", format, "; ", remedy));
  };
  if (head.starts_with("\3757zXZ")) return refuse("xz", "pipe it through `xz -dc`");
  if (head.starts_with("BZh") && head.find("1AY&SY") == 4) {
    return refuse("bzip2", "pipe it through `bzip2 -dc`");
  }
  if (head.starts_with("PK\3\4"))
    return refuse("a zip file or a workbook", "take the CSV out of it");
  if (head.starts_with("PAR1\x15")) return refuse("Parquet", "pass --format parquet");
  const auto zero = [&](size_t i) { return head[i] == '\0'; };
  if (head.size() >= 4 && zero(0) == zero(2) && zero(1) == zero(3) && zero(0) != zero(1)) {
    return refuse("UTF-16 with no byte order mark",
                  zero(0) ? "pass --encoding UTF-16BE" : "pass --encoding UTF-16LE");
  }
  return absl::OkStatus();
}

}  // namespace curvesum::input
