"""Kernels define no symbol that code for another CPU could share.

If they did, the linker could keep their copy of, say, an inline function of the standard library,
and the baseline code that calls it would crash on a CPU without their instructions.
"""

import re
import struct
import unittest
from pathlib import Path

SYMBOL_TABLE = 2
FUNCTION = 2
LOCAL = 0


def defined_symbols(elf):
    """The names and kinds that a 64-bit ELF object defines for other objects."""
    (start,) = struct.unpack_from("<Q", elf, 0x28)
    (count,) = struct.unpack_from("<H", elf, 0x3C)
    sections = [struct.unpack_from("<IIQQQQII", elf, start + 64 * i) for i in range(count)]
    for _, kind, _, _, offset, size, link, _ in sections:
        if kind != SYMBOL_TABLE:
            continue
        names = sections[link][4]
        for name, info, _, section, _, _ in struct.iter_unpack("<IBBHQQ", elf[offset:][:size]):
            if section != 0 and info >> 4 != LOCAL:
                yield elf[names + name : elf.index(0, names + name)].decode(), info & 15


def objects(archive):
    """The ELF members of an ar archive."""
    at = len(b"!<arch>\n")
    while at < len(archive):
        size = int(archive[at + 48 : at + 58])
        member = archive[at + 60 : at + 60 + size]
        if member.startswith(b"\x7fELF"):
            yield member
        at += 60 + size + size % 2


class KernelSymbolsTest(unittest.TestCase):
    def test_every_function_is_in_its_back_ends_namespace(self):
        archives = sorted(Path().glob("*/internal/*kernels_*.lo"))
        self.assertGreaterEqual(len(archives), 4)
        for archive in archives:
            backend = re.search(r"kernels_([a-z0-9_]+)", archive.name)[1]
            namespace = f"8curvesum8internal{len(backend)}{backend}"
            symbols = [s for elf in objects(archive.read_bytes()) for s in defined_symbols(elf)]
            self.assertTrue(any(namespace in name for name, _ in symbols), archive)
            strays = [name for name, kind in symbols if kind == FUNCTION and namespace not in name]
            self.assertEqual(strays, [], archive)


if __name__ == "__main__":
    unittest.main()
