#include "curvesum/input/engines/mysql/option_files.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace curvesum::input {
namespace {

constexpr int kMostNestedIncludes = 10;

// A comment starts at a # that follows a space or the closing quote.
std::string OptionValue(std::string_view written) {
  written = absl::StripAsciiWhitespace(written);
  const bool quoted = written.starts_with('"') || written.starts_with('\'');
  const char quote = quoted ? written.front() : '\0';
  if (quoted) written.remove_prefix(1);
  std::string value;
  for (size_t i = 0; i < written.size(); ++i) {
    const std::string_view rest = absl::StripLeadingAsciiWhitespace(written.substr(i + 1));
    const bool last = rest.empty() || rest.starts_with('#');
    if (last && (quoted ? written[i] == quote : absl::ascii_isspace(written[i]))) break;
    const size_t escape = written[i] == '\\' && i + 1 < written.size()
                              ? std::string_view("ntrbs\"'\\").find(written[i + 1])
                              : std::string_view::npos;
    value += escape == std::string_view::npos ? written[i] : "\n\t\r\b \"'\\"[escape];
    if (escape != std::string_view::npos) ++i;
  }
  return value;
}

void ReadOptionFile(const std::filesystem::path& path, int depth, MysqlOptions& options) {
  std::ostringstream text;
  if (depth > kMostNestedIncludes || !(text << std::ifstream(path).rdbuf())) return;
  ParseMysqlOptions(text.view(), options, [&](std::string_view included, bool folder) {
    std::set<std::filesystem::path> files;
    if (!folder) files.emplace(included);
    std::error_code error;
    for (std::filesystem::directory_iterator entry(included, error);
         folder && !error && entry != end(entry); entry.increment(error)) {
      if (entry->path().extension() == ".cnf") files.insert(entry->path());
    }
    for (const std::filesystem::path& file : files) ReadOptionFile(file, depth + 1, options);
  });
}

}  // namespace

void ParseMysqlOptions(std::string_view text, MysqlOptions& options,
                       const std::function<void(std::string_view path, bool folder)>& include) {
  bool for_clients = false;
  for (std::string_view line : absl::StrSplit(absl::StripPrefix(text, "\xef\xbb\xbf"), '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (absl::ConsumePrefix(&line, "!include")) {
      const bool folder = absl::ConsumePrefix(&line, "dir");
      include(absl::StripLeadingAsciiWhitespace(line), folder);
    } else if (absl::ConsumePrefix(&line, "[")) {
      const std::string group =
          absl::AsciiStrToLower(absl::StripAsciiWhitespace(line.substr(0, line.find(']'))));
      for_clients = group == "client" || group == "client-server" || group == "client-mariadb";
    } else if (for_clients && !line.empty() && absl::ascii_isalpha(line.front())) {
      const size_t end = std::min(line.find_first_of("=#"), line.size());
      const std::string name = absl::StrReplaceAll(
          absl::AsciiStrToLower(absl::StripAsciiWhitespace(line.substr(0, end))), {{"_", "-"}});
      std::string_view value = line.substr(end);
      const std::string_view option = absl::StripPrefix(name, "loose-");
      const auto [prefix, plain] = std::pair<std::string_view, std::string_view>(
          absl::StrSplit(option, absl::MaxSplits('-', 1)));
      if (plain.starts_with("ssl") && (prefix == "skip" || prefix == "disable")) {
        options[std::string(plain)] = "0";
        continue;
      }
      options[std::string(prefix == "enable" ? plain : option)] =
          absl::ConsumePrefix(&value, "=") ? OptionValue(value) : "";
    }
  }
}

MysqlOptions ReadMysqlOptionFiles() {
  MysqlOptions options;
  const auto read = [&](const char* folder, std::string_view name) {
    if (folder != nullptr) ReadOptionFile(absl::StrCat(folder, "/", name), 0, options);
  };
  read("/etc", "my.cnf");
  read("/etc/mysql", "my.cnf");
  const char* const mariadb = std::getenv("MARIADB_HOME");
  read(mariadb != nullptr ? mariadb : std::getenv("MYSQL_HOME"), "my.cnf");
  read(std::getenv("HOME"), ".my.cnf");
  return options;
}

}  // namespace curvesum::input
