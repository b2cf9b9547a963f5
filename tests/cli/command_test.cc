// Runs the real binary from a shell, as a user would.

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <sstream>
#include <string>
#include <string_view>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/version.h"
#include "curvesum/field/backend.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/hash/suite.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"

namespace curvesum {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using ::testing::HasSubstr;

// The library's digest, which the command must reproduce.
std::string DigestOf(std::initializer_list<std::string_view> elements,
                     const std::string& domain = "") {
  Multiset set = Multiset::Create(Suite(), {.domain = domain}).value();
  set.AddAll(elements);
  return set.digest().ToString();
}

class Command : public testing::Test {
 protected:
  struct Result {
    int exit;
    std::string out;
    std::string err;
  };

  void SetUp() override {
    fs::remove_all(directory_);
    fs::create_directories(directory_);
    Write("ab", "a\nb\n");
    Write("c", "c\n");
  }

  void Write(const std::string& name, std::string_view bytes) const {
    std::ofstream(directory_ / name) << bytes;
  }

  // Runs `script` in the test's directory, with curvesum on the path.
  Result Shell(std::string_view script) const {
    Write(".script", absl::StrCat("cd \"${0%/*}\"; exec </dev/null >.out 2>.err; PATH='",
                                  fs::absolute("cli").string(), "':$PATH\n", script, "\n"));
    const std::string path = directory_ / ".script";
    const pid_t child = fork();
    if (child == 0) {
      execlp("bash", "bash", path.c_str(), nullptr);
      _exit(127);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, Read(".out"), Read(".err")};
  }

  // The output of a script that must succeed with no message.
  std::string Output(std::string_view script) const {
    const Result result = Shell(script);
    EXPECT_EQ(result.exit, 0) << script;
    EXPECT_EQ(result.err, "") << script;
    return result.out;
  }

  void ExpectRefusal(std::string_view script, const std::string& message) const {
    const Result result = Shell(script);
    EXPECT_EQ(result.exit, 2) << script;
    EXPECT_EQ(result.out, "") << script;
    EXPECT_THAT(result.err, HasSubstr(message)) << script;
  }

 private:
  std::string Read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(directory_ / name).rdbuf();
    return bytes.str();
  }

  fs::path directory_ = fs::path(testing::TempDir()) / "command";
};

TEST_F(Command, MergesALineGivenAsAnArgument) {
  EXPECT_EQ(Output("curvesum digest ab c | curvesum merge - --subtract \"$(curvesum digest ab)\""),
            DigestOf({"c"}) + "\n");
  ExpectRefusal("curvesum merge \"$(curvesum digest ab c)\"", "not a hex digit");
}

TEST_F(Command, TakesASuite) {
  const std::string digest =
      "sect233r1-sha256:0301f46c495cf04cbccd5113c5adf3a0cb6d5bc04a2753b50b75efce162ff7\n";
  EXPECT_EQ(Output("seq 1000 | curvesum digest --suite b-233-SHA256 --total"), digest);
  EXPECT_EQ(
      Output("curvesum digest --suite sect233r1-sha256 <(seq 10) <(seq 11 1000) | curvesum merge"),
      digest);
  ExpectRefusal("curvesum digest --suite sect233k2 ab", "the nearest are sect233k1");
  ExpectRefusal("(curvesum digest ab; curvesum digest --suite K-233 c) | curvesum merge",
                "cannot combine");
  for (const char* command : {"digest", "point --dst t"}) {
    const Result weak = Shell(absl::StrCat("curvesum ", command, " --suite K-163 c"));
    EXPECT_EQ(weak.exit, 0);
    EXPECT_THAT(weak.err, HasSubstr("only 77-bit security"));
  }
}

TEST_F(Command, PrintsAPointForEachElementInOrder) {
  const CurveHasher hasher = CurveHasher::Create(Suite(), "tag").value();
  const auto line = [](const Point& point) {
    return absl::BytesToHexString(point.Encode()) + "\n";
  };
  const auto hashed = [&](std::string_view message) { return line(hasher.HashToCurve(message)); };
  EXPECT_EQ(Output("curvesum point --dst tag c ab"), hashed("c") + hashed("a") + hashed("b"));
  EXPECT_EQ(Output("seq 100000 | curvesum point --dst tag | sed -n 77777p"), hashed("77777"));
  EXPECT_EQ(Output("echo 00ff | curvesum point --dst tag --nonuniform --format hex"),
            line(hasher.EncodeToCurve({"\0\xff", 2})));
  ExpectRefusal("curvesum point c", "--dst is required");
  ExpectRefusal("curvesum point --dst '' c", "has 0 bytes");
  ExpectRefusal("curvesum point --dst CURVESUM-1 c", "reserved");
  ExpectRefusal("curvesum point --dst tag missing c", "missing: ");
  ExpectRefusal("curvesum point --dst tag c > /dev/full", "No space left");
}

TEST_F(Command, GivesTheKnownAnswers) {
  const Json vectors = Json::parse(std::ifstream("tests/vectors/counting.json"));
  int cases = 0;
  for (const Json& known : vectors["cases"]) {
    if (known["suite"] != Suite().name()) continue;
    ++cases;
    const std::string digest = known["digest"];
    Output(absl::StrCat("seq ", known["count"].get<int>(), " > numbers"));
    EXPECT_EQ(Output("curvesum digest numbers"), digest + "  numbers\n");
    EXPECT_EQ(Output("tac numbers | curvesum digest --threads 3"), digest + "  -\n");
    EXPECT_EQ(Output("tr '\\n' '\\0' < numbers | curvesum digest --format nul --total -"),
              digest + "\n");
    EXPECT_EQ(Output("sed 's/./3&/g' numbers | curvesum digest --format hex --total"),
              digest + "\n");
    EXPECT_EQ(Output("rm -f x*; split -n l/7 numbers; curvesum digest x* | curvesum merge"),
              digest + "\n");
  }
  EXPECT_EQ(cases, 2);
}

TEST_F(Command, ThreadsAndBackEndsChangeNothing) {
  const std::string expected =
      Output("seq 500000 > numbers; curvesum digest --json --threads 1 numbers");
  for (const int threads : {2, 7, 100000}) {
    EXPECT_EQ(Output(absl::StrCat("curvesum digest --json numbers --threads ", threads)), expected);
  }
  for (const std::string_view backend : SupportedBackendNames()) {
    EXPECT_EQ(Output(absl::StrCat("CURVESUM_BACKEND=", backend, " curvesum digest --total ab c")),
              DigestOf({"a", "b", "c"}) + "\n");
  }
}

TEST_F(Command, AppliesTheInputFlags) {
  Write("windows", "\xef\xbb\xbfx\r\n\r\ny");
  EXPECT_EQ(Output("curvesum digest --total windows"), DigestOf({"x", "", "y"}) + "\n");
  EXPECT_EQ(Output("curvesum digest --total --skip-blank windows"), DigestOf({"x", "y"}) + "\n");
  EXPECT_EQ(Output("curvesum digest --total --raw windows"),
            DigestOf({"\xef\xbb\xbfx\r", "\r", "y"}) + "\n");
}

TEST_F(Command, ArgumentsKeepTheirBytes) {
  for (const std::string text :
       {"[ab,c]", "[[cc]]", "[]", "{}", "%%", "++", "x=", "x\x01", "merge", "\"c\"", " c "}) {
    Write(text, "z");
    EXPECT_EQ(Output(absl::StrCat("curvesum digest --domain '", text, "' '", text, "'")),
              absl::StrCat(DigestOf({"z"}, text), "  ", text, "\n"));
  }
  EXPECT_EQ(Output("curvesum digest --domain= c"), DigestOf({"c"}) + "  c\n");
  EXPECT_EQ(Output("curvesum digest --domain '' c"), DigestOf({"c"}) + "  c\n");
  EXPECT_EQ(Output("cp c ./--raw; curvesum digest --total ab -- --raw"),
            DigestOf({"a", "b", "c"}) + "\n");
}

TEST_F(Command, EscapesOddNames) {
  Write("a\nb\\", "c");
  EXPECT_EQ(Output("curvesum digest a?b?"), "\\" + DigestOf({"c"}) + "  a\\nb\\\\\n");
  EXPECT_EQ(Output("curvesum digest a?b? | curvesum merge"), DigestOf({"c"}) + "\n");
  ExpectRefusal("curvesum digest $'\\e[2J'", "curvesum: \\x1b[2J: cannot open");
  ExpectRefusal("curvesum $'\\e[2J'", "\\x1b[2J");
}

TEST_F(Command, PrintsJson) {
  Write("\xff", "61\n\n62\n");
  EXPECT_EQ(Json::parse(
                Output("curvesum digest --json --format hex --skip-blank --domain 'é\"' $'\\xff'")),
            Json({{"format_version", 1},
                  {"digest", DigestOf({"a", "b"}, "é\"")},
                  {"file", {{"hex", "ff"}}},
                  {"elements", 2},
                  {"flags",
                   {{"format", "hex"}, {"raw", false}, {"skip_blank", true}, {"domain", "é\""}}}}));
  const Json total = Json::parse(Output("curvesum digest --json --total --domain $'\\xc0' ab c"));
  EXPECT_EQ(total["files"], Json::array({"ab", "c"}));
  EXPECT_EQ(total["elements"], 3);
  EXPECT_EQ(total["flags"]["domain"]["hex"], "c0");
}

TEST_F(Command, WarnsOfEmptyInput) {
  const Result result = Shell("curvesum digest");
  EXPECT_EQ(result.exit, 0);
  EXPECT_EQ(result.out, DigestOf({}) + "  -\n");
  EXPECT_THAT(result.err, HasSubstr("warning: standard input: no elements"));
}

TEST_F(Command, RefusesBadInput) {
  ExpectRefusal("curvesum digest missing", "missing: cannot open: No such file");
  ExpectRefusal("curvesum digest ''", "'': cannot open");
  ExpectRefusal("curvesum digest .", ".: it is a directory");
  ExpectRefusal("curvesum digest 0> write-only", "standard input: cannot read");
  Output("{ seq 100000 599999; echo 12z4; seq 999999; } > hex");
  for (const int threads : {1, 2, 16}) {
    ExpectRefusal(absl::StrCat("curvesum digest --format hex hex --threads ", threads),
                  "hex: line 500001: 'z' in column 3");
  }
}

TEST_F(Command, RefusesATableNameWithoutAFormat) {
  for (const char* name : {"t.csv", "T.TSV", "t.csv.gz", "t.tsv.zst"}) {
    Write(name, "c\n");
    ExpectRefusal(absl::StrCat("curvesum digest ", name), "--format lines");
    EXPECT_EQ(Output(absl::StrCat("curvesum digest --total --format lines ", name)),
              DigestOf({"c"}) + "\n");
  }
}

TEST_F(Command, LimitsAnElementTo256MiB) {
  EXPECT_EQ(
      Json::parse(Output(
          "{ head -c 256M /dev/zero; printf '\\r\\nx'; } | curvesum digest --json"))["elements"],
      2);
  ExpectRefusal("{ echo; head -c $((256 * 1024 * 1024 + 1)) /dev/zero; } | curvesum digest",
                "line 2: longer than the limit of 256 MiB");
}

TEST_F(Command, GoesOnAfterABadFileButPrintsNoTotal) {
  const Result result = Shell("curvesum digest missing c");
  EXPECT_EQ(result.exit, 2);
  EXPECT_EQ(result.out, DigestOf({"c"}) + "  c\n");
  ExpectRefusal("curvesum digest --total ab missing c", "missing");
}

TEST_F(Command, RefusesBadUsage) {
  ExpectRefusal("curvesum", "see `curvesum --help`");
  ExpectRefusal("curvesum ab", "ab");
  ExpectRefusal("curvesum digest --fast c", "--fast; see `curvesum digest --help`");
  ExpectRefusal("curvesum digest --format xml c", "'xml' is not one of lines, nul, hex");
  ExpectRefusal("curvesum digest --format '' c", "is not one of");
  ExpectRefusal("curvesum digest --threads 0 c", "--threads");
  ExpectRefusal("curvesum digest --threads two c", "--threads");
  ExpectRefusal("curvesum digest --domain a --domain b c", "--domain");
  ExpectRefusal("curvesum digest c --domain " + std::string(201, 'x'), "200");
  for (const char* command : {"digest c", "merge", "info"}) {
    ExpectRefusal(absl::StrCat("CURVESUM_BACKEND=abacus curvesum ", command), "abacus");
  }
}

TEST_F(Command, ReportsWriteErrors) {
  for (const char* command : {"digest c", "digest --total c", "info", "--help"}) {
    ExpectRefusal(absl::StrCat("curvesum ", command, " > /dev/full"),
                  "cannot write to standard output: No space");
  }
  ExpectRefusal("curvesum digest c >&-", "cannot write to standard output");
}

TEST_F(Command, EndsQuietlyOnAClosedPipe) {
  const std::string script = "exec 3> >(true); wait $!; curvesum digest c >&3; echo $?";
  EXPECT_THAT(Output(script),
              testing::AnyOf("141\n", "2\n"));  // We may inherit an ignored SIGPIPE.
  EXPECT_EQ(Output("trap '' PIPE; " + script), "2\n");
}

TEST_F(Command, MergesAndSubtracts) {
  const std::string a = DigestOf({"a"});
  const std::string bc = DigestOf({"b", "c"});
  EXPECT_EQ(Output(absl::StrCat("curvesum merge ", a, " ", a, " ", bc)),
            DigestOf({"a", "a", "b", "c"}) + "\n");
  EXPECT_EQ(Output(absl::StrCat("curvesum merge --subtract ", a, " ", bc, " ", a, " --subtract ",
                                DigestOf({"c"}))),
            DigestOf({"b"}) + "\n");
  Write("manifest", absl::StrCat("\xef\xbb\xbf# shards\r\n", a, "  x\r\n\r\n", bc));
  EXPECT_EQ(Output("curvesum merge < manifest --subtract " + a), bc + "\n");
}

TEST_F(Command, MergeRefusesWhatIsNoDigest) {
  const std::string a = DigestOf({"a"});
  ExpectRefusal("curvesum merge " + a + " nonsense", "'nonsense': ");
  ExpectRefusal("curvesum merge " + a + " --subtract ''", "'': ");
  ExpectRefusal("curvesum merge ''", "'': ");
  ExpectRefusal("curvesum merge --subtract " + a, "no digests to merge");
  ExpectRefusal("{ curvesum digest c; echo; echo nonsense; } | curvesum merge",
                "standard input: line 3: ");
  ExpectRefusal(
      "{ curvesum digest --json c; curvesum digest --json --domain d c; } | curvesum merge",
      "line 2: cannot combine a digest of the domain 'd'");
}

TEST_F(Command, DescribesItself) {
  EXPECT_EQ(Output("curvesum --version"), absl::StrCat("curvesum ", kVersion, "\n"));
  EXPECT_THAT(Output("curvesum --help"), HasSubstr("Examples:\n  curvesum diff"));
  EXPECT_THAT(Output("curvesum merge --help"), HasSubstr("--subtract"));
  EXPECT_THAT(Output("CURVESUM_BACKEND=portable curvesum info"), HasSubstr("back end: portable\n"));
  const Json info = Json::parse(Output("CURVESUM_BACKEND=portable curvesum info --json"));
  EXPECT_EQ(info["version"], std::string(kVersion));
  EXPECT_EQ(info["backend"], "portable");
  EXPECT_EQ(info["supported_backends"][0], "portable");
  EXPECT_EQ(info["suites"][0]["name"], "gls254-blake3");
  const Json& plan = info["inversion_plans"][0];
  EXPECT_EQ(plan["field"], 127);
  EXPECT_EQ(plan["use"], "constant-time");
  EXPECT_EQ(plan["steps"].back()["a"], 126);
  EXPECT_THAT(
      Output("CURVESUM_BACKEND=portable curvesum info"),
      HasSubstr(absl::StrCat(", for ", plan["cpu"].get<std::string>(),
                             "\n    GF(2^127)  constant-time ", plan["steps"].size(), "/")));
}

TEST_F(Command, UsesTheUsersDirectoryOnlyUnderBazelRun) {
  const auto run_in = [&](std::string_view directory) {
    return Output(absl::StrCat("export BUILD_WORKING_DIRECTORY=$PWD; mkdir -p ", directory, "; cd ",
                               directory, "; echo other > c; curvesum digest --total c"));
  };
  EXPECT_EQ(run_in("curvesum.runfiles/workspace"), DigestOf({"c"}) + "\n");
  EXPECT_EQ(run_in("script.runfiles/workspace"), DigestOf({"other"}) + "\n");
}

}  // namespace
}  // namespace curvesum
