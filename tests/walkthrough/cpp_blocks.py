"""Prints each `cpp` block of some pages as a test, for cpp_test.cc."""

import re
import sys
from pathlib import Path

for page in map(Path, sys.argv[1:]):
    blocks = re.findall(r"^```cpp\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    for number, block in enumerate(blocks, 1):
        includes, body = re.fullmatch(r"((?:#include.*\n)*)((?s:.*))", block).groups()
        print(f"{includes}TEST_F(ManualTest, {page.stem}{number}) {{")
        print(f"const absl::Status status = [&]() -> absl::Status {{\n{body}}}();")
        print("EXPECT_TRUE(status.ok()) << status;\n}")
