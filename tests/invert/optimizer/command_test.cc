// Runs the real binary from a shell, as a user would.

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/version.h"
#include "curvesum/invert/internal/plan.h"
#include "curvesum/invert/plans/files.h"
#include "curvesum/tests/invert/plans/support.h"
#include "curvesum/tests/support/vectors.h"
#include "gtest/gtest.h"

namespace curvesum {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kCosts = R"({"format": "curvesum-costs", "format_version": 1,
  "cpu": "<b> & \u001b[31m", "costs": [
  {"backend": "portable", "field": 127, "use": "variable-time", "multiply": 23, "square": 9,
   "overhead": 10, "uncertainty": 0, "tables": [
    {"block_bits": 8, "bytes": 65536, "lookup": [45, 45, 48, 53, 59]}]},
  {"backend": "portable", "field": 127, "use": "lanes", "multiply": 23, "square": 9,
   "overhead": 10, "uncertainty": 0, "tables": [
    {"block_bits": 0, "bytes": 2048, "lookup": [45]}]}]})";

::testing::AssertionResult Has(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "no \"" << part << "\" in: " << text;
}

class Command : public ::testing::Test {
 protected:
  Command() { std::ofstream(folder_ + "/costs.json") << kCosts; }

  std::string Read(std::string_view name) const {
    return internal::ReadFile(absl::StrCat(folder_, "/", name)).value();
  }

  // Returns the exit status, and leaves the files "out" and "err".
  int Run(std::string_view arguments) const {
    const std::string program = std::filesystem::absolute("invert/optimizer/curvesum-optimize");
    const int status = std::system(
        absl::StrCat("cd '", folder_, "' && '", program, "' >out 2>err ", arguments).c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  std::string Output(std::string_view arguments) const {
    EXPECT_EQ(Run(arguments), 0) << arguments << ": " << Read("err");
    return Read("out");
  }

  Json JsonOutput(std::string_view arguments) const {
    return Json::parse(Output(absl::StrCat(arguments, " --json")));
  }

  void ExpectRefusal(std::string_view arguments, std::string_view cause) const {
    EXPECT_EQ(Run(arguments), 2) << arguments;
    EXPECT_EQ(Read("out"), "") << arguments;
    EXPECT_TRUE(Has(Read("err"), cause)) << arguments;
  }

 private:
  std::string folder_ = testing::NewFolder();
};

TEST_F(Command, SearchPrintsAChainThatHasTheKnownCost) {
  const Json cases = testing::Vectors("chains.json")["cases"];
  for (const Json& known : cases) {
    if (known["field"] != 233) continue;
    const std::vector<int> lookups = known["table_costs"];
    const Json json = JsonOutput(absl::StrCat("search --field 233 --multiply 45 --square 26 ",
                                              "--table-costs=", absl::StrJoin(lookups, ",")));
    EXPECT_EQ(json.size(), 2u);
    EXPECT_EQ(json["cost"].dump(), known["cost"].dump());
    internal::Plan plan;
    for (const Json& step : json["steps"]) {
      plan.steps.push_back({step["a"], step["b"], step["table"]});
    }
    EXPECT_EQ(ValidatePlan(plan, 233, internal::PlanUse::kVariableTime), absl::OkStatus());
    int cost = 0;
    for (const internal::PlanStep& step : plan.steps) {
      cost += 45 + (step.table ? lookups.at(TablesOf(plan).size() - 1) : 26 * step.b);
    }
    EXPECT_EQ(cost, known["cost"]);
  }
  EXPECT_EQ(Output("search --field 3 --multiply 1.5 --square 1 --json"),
            "{\"cost\": 2.5, \"steps\": [{\"a\": 2, \"b\": 1, \"table\": false}]}\n");
}

TEST_F(Command, SearchTakesACostFileAModelAndMemoryOptions) {
  const std::string search = "search --field 127 --costs costs.json ";
  const Json best = JsonOutput(search);
  EXPECT_EQ(best["cost"], 489);
  EXPECT_EQ(best["block_bits"], 8);
  EXPECT_EQ(best["bytes"], 3 * 65536);
  EXPECT_EQ(JsonOutput(search + "--max-bytes 131072")["cost"], 504);
  EXPECT_EQ(JsonOutput(search + "--cost-per-byte 0.005")["cost"], 644);
  EXPECT_EQ(JsonOutput(search + "--model tf")["cost"], 1332);
  EXPECT_EQ(JsonOutput(search + "--backend portable --use lanes")["bytes"], 2048);
  EXPECT_TRUE(Has(Output(search), "tables: 3 (B = 8), in 196608 bytes\n"));
  EXPECT_EQ(JsonOutput("search --field 0127 --multiply 23 --square 9 --table-costs 45,45 "
                       "--table-bytes 10 --max-bytes 19")["cost"],
            644);
}

TEST_F(Command, SearchRefusesBadInput) {
  const std::string search = "search --field 233 --multiply 45 --square 26 ";
  ExpectRefusal(search + "--table-costs 173,170", "170, after 173, but costs must not decrease");
  ExpectRefusal(search + "--table-costs 170,,173", "--table-costs: expected a number, not ''");
  ExpectRefusal(search + "--table-costs 170,nan", "look-up cost 2");
  ExpectRefusal(search + "--table-costs -1", "look-up cost 1");
  ExpectRefusal(search + "--max-bytes -1", "--max-bytes: expected a whole number");
  ExpectRefusal(search + "--cost-per-byte -1", "the cost per byte is -1");
  ExpectRefusal(search + "--max-states 10", "limit of 10 states; raise --max-states");
  ExpectRefusal(search + "--model XX", "expected one of TF, ML, ST, VT");
  ExpectRefusal(search + "--costs costs.json", "excludes");
  ExpectRefusal(search + "--use lanes", "requires --costs");
  ExpectRefusal(search + ">/dev/full", "cannot write to standard output");
  ExpectRefusal("search --field 233 --multiply 0 --square 26", "multiplication is 0");
  ExpectRefusal("search --field 233 --multiply 45 --square inf", "squaring is inf");
  ExpectRefusal("search --field 233 --multiply 45", "both --multiply and --square");
  ExpectRefusal("search --multiply 45 --square 26", "--field is required");
  for (const std::string m : {"-5", "0", "2", "2000000000"}) {
    ExpectRefusal("search --multiply 45 --square 26 --field " + m, "degree is " + m + ", not 3 to");
  }
  ExpectRefusal("search --field 233 --costs costs.json", "costs.json: no costs for");
  ExpectRefusal("search --field 233 --costs absent.json", "absent.json");
  ExpectRefusal("", "no command given");
}

TEST_F(Command, FrontierCanOnlySearch) {
  const Json json = JsonOutput("frontier --costs costs.json --no-timing");
  EXPECT_FALSE(json.contains("median_error"));
  std::vector<double> predicted;
  for (const Json& plan : json["fields"][0]["plans"]) predicted.push_back(plan["predicted_ns"]);
  EXPECT_EQ(predicted, (std::vector<double>{1342, 654, 514, 499}));
  const std::string text = Output("frontier --costs costs.json --no-timing");
  EXPECT_TRUE(Has(text, "search time: "));
  EXPECT_TRUE(Has(text, "<b> & \\x1b[31m"));
}

TEST_F(Command, SearchAndFrontierPredictTheSameTime) {
  const Json plans = JsonOutput("frontier --costs costs.json --no-timing")["fields"][0]["plans"];
  const std::string search = "search --field 127 --costs costs.json";
  EXPECT_EQ(JsonOutput(search)["predicted_ns"], plans.back()["predicted_ns"]);
  EXPECT_TRUE(Has(Output(search), "predicted: 499.0 ns"));
}

TEST_F(Command, FrontierTakesAModelAndPlotsItBesideTheFullOne) {
  const std::string frontier = "frontier --costs costs.json --no-timing --svg plot.svg ";
  EXPECT_EQ(JsonOutput(frontier + "--model TF")["fields"][0]["plans"].size(), 1u);
  const Json shortest = JsonOutput(frontier + "--model ML")["fields"][0]["plans"];
  EXPECT_GT(shortest.back()["predicted_ns"], 499);
  EXPECT_TRUE(Has(Read("plot.svg"), "model ML"));
  EXPECT_TRUE(Has(Read("plot.svg"), "the full model"));
  Output(frontier);
  EXPECT_FALSE(Has(Read("plot.svg"), "the full model"));
  ExpectRefusal("frontier --costs costs.json --model ML --compare-models", "excludes");
}

TEST_F(Command, FrontierTimesAndPlotsEachPlan) {
  const Json json = JsonOutput("frontier --costs costs.json --seconds 0.01 --svg plot.svg");
  EXPECT_GE(json["median_error"], 0);
  ASSERT_EQ(json["fields"][0]["plans"].size(), 4u);
  for (const Json& plan : json["fields"][0]["plans"]) EXPECT_GT(plan["measured_ns"], 0);
  const std::string svg = Read("plot.svg");
  EXPECT_TRUE(Has(svg, "&lt;b&gt; &amp; \\x1b[31m"));
  EXPECT_TRUE(Has(svg, "the median error is"));
  EXPECT_FALSE(Has(svg, "nan"));
}

TEST_F(Command, FrontierComparesTheModels) {
  const std::string table = Output("frontier --costs costs.json --no-timing --compare-models");
  for (const char* part :
       {"| 127 | TF | 1 ", "| 1342 |", "ML", "ST", "VT | ", "**63** |  | 499 |"}) {
    EXPECT_TRUE(Has(table, part));
  }
}

TEST_F(Command, FrontierMeasuresTheCostsIfItHasNone) {
  const Json json = JsonOutput("frontier --field 127 --use lanes --seconds 0.01");
  ASSERT_EQ(json["fields"].size(), 1u);
  EXPECT_EQ(json["fields"][0]["use"], "lanes");
}

TEST_F(Command, FrontierRefusesBadInput) {
  ExpectRefusal("frontier --no-timing", "requires --costs");
  ExpectRefusal("frontier --field 128", "no field of degree 128");
  ExpectRefusal("frontier --costs costs.json --backend avx2", "the back ends are [portable]");
  ExpectRefusal("frontier --costs costs.json --use constant-time", "--use lanes or variable-time");
  ExpectRefusal("frontier --costs costs.json --backend z80", "expected one of portable");
  ExpectRefusal("frontier --costs costs.json --seconds 0", "--seconds is 0");
  ExpectRefusal("frontier --costs costs.json --svg absent/plot.svg", "absent/plot.svg");
}

TEST_F(Command, MeasureAndTuneTakeTheirFlags) {
  const std::string scope = " --field 127 --backend portable --seconds 0.01 ";
  Output("measure" + scope + "--output mine.json");
  EXPECT_GT(JsonOutput("search --field 127 --costs mine.json")["cost"], 0);
  EXPECT_TRUE(Has(Output("tune" + scope + "--max-bytes 0 --output plans.json"), "each job saves"));
  EXPECT_TRUE(Has(Read("plans.json"), "portable"));
  ExpectRefusal("measure --field 127 --field 5", "no field of degree 5");
}

TEST_F(Command, HasHelpAndAVersion) {
  EXPECT_EQ(Output("--version"), absl::StrCat("curvesum-optimize ", kVersion, "\n"));
  for (const char* command : {"", "measure", "search", "frontier", "tune"}) {
    EXPECT_TRUE(Has(Output(absl::StrCat(command, " --help")), "Examples:"));
  }
}

}  // namespace
}  // namespace curvesum
