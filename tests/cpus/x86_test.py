"""The x86 binary on older CPUs, and on one whose OS does not save the AVX registers."""

import unittest
from pathlib import Path

from tests.cli.harness import CommandTest
from tests.cpus.emulated import KnownAnswers


def on(cpu):
    return [Path("../qemu_x86/qemu").absolute(), "-cpu", cpu]


class Qemu64Test(KnownAnswers, CommandTest):
    runner, backend = on("qemu64"), "portable"


class NehalemTest(KnownAnswers, CommandTest):
    runner, backend = on("Nehalem"), "portable"


class WestmereTest(KnownAnswers, CommandTest):
    runner, backend = on("Westmere"), "pclmul"


class HaswellTest(KnownAnswers, CommandTest):
    runner, backend = on("Haswell"), "avx2-pclmul"


class HaswellWithoutXsaveTest(KnownAnswers, CommandTest):
    runner, backend = on("Haswell,-xsave"), "pclmul"


if __name__ == "__main__":
    unittest.main()
