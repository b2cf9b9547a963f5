// Plans files, cost files, and the step of the build that embeds plans.

#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "curvesum/invert/optimizer/measure/cost_file.h"
#include "curvesum/invert/plans/files.h"
#include "curvesum/invert/plans/plans_file.h"
#include "curvesum/tests/invert/plans/support.h"

namespace curvesum::internal {
namespace {

using optimizer::CostFile;
using optimizer::ParseCostFile;
using testing::Refused;

constexpr PlanKey kKey = {Backend::avx2, 193, PlanUse::kVariableTime};
constexpr char kCpu[] = "a \"CPU\"\\\n\x1b é";

PlansFile SomePlans() {
  const Plan plan = {
      8, {{2, 1}, {3, 1}, {6, 3}, {12, 6}, {24, 12}, {48, 24}, {96, 48}, {192, 96, true}}};
  return {{kKey, {kCpu, plan}}};
}

CostFile SomeCosts() {
  const optimizer::CostModel model = {10.125, 0.1, {{0, 6400, {20, 21}}, {8, 204800, {7.5, 9}}}};
  return {kCpu, {{kKey, {.model = model, .overhead = 3, .uncertainty = 0.004}}}};
}

struct Damage {
  std::string_view from, to, cause;
};

std::string Damaged(std::string text, const Damage& damage) {
  const size_t at = text.find(damage.from);
  EXPECT_NE(at, std::string::npos) << damage.from;
  return text.replace(at, damage.from.size(), damage.to);
}

// The text of a file with one entry, with that entry twice.
std::string Doubled(const std::string& text) {
  const size_t start = text.find("{\"backend\"");
  const size_t end = text.rfind(']');
  return absl::StrCat(text.substr(0, end), ",", text.substr(start));
}

TEST(PlansFile, ReadsBackWhatWasWritten) {
  EXPECT_EQ(ParsePlansFile(FormatPlansFile(SomePlans())).value(), SomePlans());
  EXPECT_EQ(ParsePlansFile(FormatPlansFile({})).value(), PlansFile());
  PlansFile plans = SomePlans();
  plans[kKey].cpu = "a\xff";
  EXPECT_EQ(ParsePlansFile(FormatPlansFile(plans)).value()[kKey].cpu, "a\uFFFD");
}

TEST(PlansFile, NamesThePlaceAndTheCause) {
  const std::string text = FormatPlansFile(SomePlans());
  for (const Damage& damage : std::initializer_list<Damage>{
           {"\"steps\":", "\"steps\"", "not JSON: parse error at line 3"},
           {"curvesum-plans", "curvesum-costs", "must be \"curvesum-plans\""},
           {"version\": 1", "version\": 2", "format_version: this program reads version 1, not 2"},
           {"\"plans\"", "\"plan\"", "plans: missing"},
           {"avx2", "avx2-simde", "plans[0].backend: \"avx2-simde\" is not one of portable"},
           {"193", "191", "plans[0].field: there is no field of degree 191"},
           {"193", "4294967489", "plans[0].field: expected a whole number"},
           {"193", "233", "the chain ends at 192"},
           {"variable-time", "fast", "plans[0].use: \"fast\" is not one of constant-time"},
           {"variable-time", "lanes", "GF(2^193), lanes: look-up tables are not constant-time"},
           {"\"b\": 3", "\"b\": 4", "step 3 (a = 6, b = 4)"},
           {"\"b\": 3", "\"b\": -3", "plans[0].steps[2].b: expected a whole number"},
           {"\"b\": 3", "\"b\": 3.5", "plans[0].steps[2].b: expected a whole number"},
           {"true", "1", "plans[0].steps[7].table: expected true or false"},
       }) {
    EXPECT_TRUE(Refused(ParsePlansFile(Damaged(text, damage)).status(), damage.cause));
  }
  EXPECT_TRUE(Refused(ParsePlansFile(Doubled(text)).status(), "plans[1]: a second plan for avx2"));
  EXPECT_TRUE(Refused(ParsePlansFile(text + '\0').status(), "a NUL"));
  for (size_t size = 0; size + 1 < text.size(); ++size) {
    ASSERT_TRUE(Refused(ParsePlansFile(text.substr(0, size)).status(), "not JSON"));
  }
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  EXPECT_TRUE(Refused(ParsePlansFile(deep).status(), "nested more than 64 deep"));
}

TEST(CostFile, ReadsBackWhatWasWritten) {
  EXPECT_EQ(ParseCostFile(FormatCostFile(SomeCosts())).value(), SomeCosts());
  EXPECT_EQ(CostsFor(SomeCosts(), kKey).value().overhead, 3);
  EXPECT_TRUE(Refused(CostsFor(SomeCosts(), {Backend::pclmul, 127}).status(),
                      "the back ends are [avx2] and the fields [193]"));
}

TEST(CostFile, NamesThePlaceAndTheCause) {
  const std::string text = FormatCostFile(SomeCosts());
  for (const Damage& damage : std::initializer_list<Damage>{
           {"\"cpu\"", "\"gpu\"", "cpu: missing"},
           {"10.125", "\"10\"", "costs[0].multiply: expected a number"},
           {"10.125", "1e999", "not JSON"},
           {"10.125", "0", "costs[0]: avx2, GF(2^193), variable-time: the cost of a mult"},
           {"\"overlap\": 0", "\"overlap\": 2", "the overlap is 2, not 0 to 1"},
           {"7.5", "9.5", "must not decrease"},
           {"0.004", "-1", "costs[0].uncertainty: must be from 0"},
           {"variable-time", "lanes", "costs[0].tables[1]: look-up tables are not constant-time"},
       }) {
    EXPECT_TRUE(Refused(ParseCostFile(Damaged(text, damage)).status(), damage.cause));
  }
  EXPECT_TRUE(Refused(ParseCostFile(Doubled(text)).status(), "costs[1]: a second entry"));
}

TEST(Files, RefuseWhatTheyCannotHandle) {
  const std::string folder = testing::NewFolder();
  EXPECT_TRUE(absl::IsNotFound(ReadFile(folder + "/none").status()));
  EXPECT_TRUE(Refused(ReadFile(folder).status(), "cannot read " + folder));
  EXPECT_TRUE(Refused(ReplaceFile(folder, ""), "not a regular file"));
  EXPECT_TRUE(Refused(CheckReplaceable(folder + "/no/file"), "cannot write"));
  EXPECT_TRUE(CheckReplaceable(folder + "/file").ok());
  EXPECT_TRUE(std::filesystem::is_empty(folder));
  ASSERT_TRUE(ReplaceFile(folder + "/big", std::string(kMaxFileBytes + 1, ' ')).ok());
  EXPECT_TRUE(Refused(ReadFile(folder + "/big").status(), "over the limit"));
}

TEST(Files, AreReplacedThroughLinks) {
  const std::string folder = testing::NewFolder();
  ASSERT_TRUE(ReplaceFile(folder + "/file", "old").ok());
  std::filesystem::create_symlink("file", folder + "/link");
  ASSERT_TRUE(ReplaceFile(folder + "/link", "new").ok());
  EXPECT_EQ(ReadFile(folder + "/file").value(), "new");
}

TEST(Files, AFailedWriteLeavesOnlyTheOldFile) {
  const std::string folder = testing::NewFolder();
  ASSERT_TRUE(ReplaceFile(folder + "/file", "old").ok());
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small = {.rlim_cur = 10, .rlim_max = usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  const absl::Status status = ReplaceFile(folder + "/file", std::string(100, 'x'));
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_TRUE(Refused(status, "cannot write"));
  EXPECT_EQ(ReadFile(folder + "/file").value(), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
}

TEST(EmbedPlans, FailsOnAnInvalidPlanAndSaysWhy) {
  const std::string folder = testing::NewFolder();
  PlansFile plans = SomePlans();
  plans[kKey].plan.steps.pop_back();
  ASSERT_TRUE(ReplaceFile(folder + "/in", FormatPlansFile(plans)).ok());
  setenv("FOLDER", folder.c_str(), 1);
  const int result = std::system(
      R"(invert/plans/embed_plans "$FOLDER/in" name kName "$FOLDER/out" 2>"$FOLDER/log")");
  EXPECT_EQ(WEXITSTATUS(result), 2);
  EXPECT_FALSE(std::filesystem::exists(folder + "/out"));
  const std::string log = ReadFile(folder + "/log").value();
  EXPECT_NE(log.find("/in: plans[0]: avx2, GF(2^193), variable-time: the chain ends at 96"),
            std::string::npos)
      << log;
}

}  // namespace
}  // namespace curvesum::internal
