#include "curvesum/verify/manifest/repeat_counter.h"

#include <random>
#include <string>
#include <vector>

#include "curvesum/hash/multiset.h"
#include "gtest/gtest.h"

namespace curvesum::verify {
namespace {

TEST(RepeatCounter, NeverChangesTheSum) {
  constexpr size_t kCapacity = 20;
  std::mt19937 random(1);
  const std::vector<std::string (*)(size_t, size_t)> columns = {
      [](size_t /*row*/, size_t any) { return std::to_string(any % 3); },
      [](size_t /*row*/, size_t any) { return std::to_string(any % kCapacity); },
      [](size_t /*row*/, size_t any) { return std::to_string(any); },
      [](size_t row, size_t /*any*/) { return std::to_string(row / 30); },
      [](size_t row, size_t any) { return std::to_string(row < 1500 ? row / 30 : any); },
      [](size_t row, size_t any) { return std::string(row == 777 ? 100 : any % 5, '\0'); },
      // Every length that is counted, with a difference at every place.
      [](size_t row, size_t any) {
        std::string field(row / 70 % 41, 'a');
        if (!field.empty()) field[any % field.size()] = '\xff';
        return row % 8 == 0 ? field : "";
      },
  };
  for (const auto column : columns) {
    MultisetSum sum = MultisetSum::Create(Suite()).value();
    MultisetWorkspace workspace(sum);
    Multiset expected = Multiset::Create(Suite()).value();
    RepeatCounter counter(kCapacity);
    for (size_t row = 0; row < 3000;) {
      std::vector<std::string> fields(random() % 400);
      for (std::string& field : fields) expected.Add(field = column(row++, random()));
      counter.AddAll(std::vector<std::string_view>(fields.begin(), fields.end()), workspace);
    }
    counter.Flush(workspace);
    workspace.MoveInto(sum);
    EXPECT_EQ(sum.digest(), expected.digest());
  }
}

}  // namespace
}  // namespace curvesum::verify
