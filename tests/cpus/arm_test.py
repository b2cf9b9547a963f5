"""The command, cross-compiled for 64-bit Arm."""

import unittest
from pathlib import Path

from tests.cli.harness import CommandTest
from tests.cpus.emulated import KnownAnswers

QEMU = Path("../arm/qemu").absolute()


class NeonTest(KnownAnswers, CommandTest):
    runner, backend = [QEMU, "-cpu", "cortex-a53"], "neon"


class PortableTest(KnownAnswers, CommandTest):
    runner, backend = [QEMU, "-E", "CURVESUM_BACKEND=portable"], "portable"


if __name__ == "__main__":
    unittest.main()
