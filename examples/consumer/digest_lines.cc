// Prints the digest of the lines on standard input, whatever their order.

#include <iostream>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/hash/multiset.h"

int main() {
  absl::StatusOr<curvesum::Multiset> set = curvesum::Multiset::Create(curvesum::Suite());
  if (!set.ok()) {
    std::cerr << set.status().message() << '\n';
    return 2;
  }
  std::ios::sync_with_stdio(false);  // Faster, and a failed read then sets bad().
  for (std::string line; std::getline(std::cin, line);) set->Add(line);
  if (std::cin.bad()) {
    std::cerr << "cannot read standard input\n";
    return 2;
  }
  std::cout << set->digest().ToString() << '\n';
  return 0;
}
