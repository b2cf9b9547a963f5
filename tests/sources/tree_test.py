"""The format tree."""

import os
import shutil
import unittest

from tests.cli.harness import CommandTest

TREE = "--format=tree"
# BLAKE3 of the bytes 0, 1, ... 250, 0, 1, ..., by length, from the `blake3` package of PyPI.
HASHES = {
    0: "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262",
    1025: "d00278ae47eb27b34faecf67b4fe263f82d5412916c1ffd97c8cb7fb814b8444",
    262144: "d57dc906e20d3fd326ffaa85535500486f46a0979f5a323f028dcabfd381fd4a",
    262145: "531c319935cf78f34869faebd865e5748266b1799039103bfb851a680d9ed30c",
    264000: "94f1d90b60eee58dc65935c3f04f0f825127e7aafdefd593f23e7525971b77c6",
    524288: "b467afa334cd7dedd76e3a9a4b0e8a5ed278713f2f4e220a682aa30c7fcd140b",
    786433: "5599c118148036c9342db6d8be1d586d21948df6ace7479efb33c6ff37c47ef5",
    1835008: "8d77bd1a07c8be03823a468cc2c147604fcce46b660f2bd5950732999669e5ac",
}


class TreeTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a/sub/.file", "text")
        self.write("a/run", "#!/bin/sh")
        self.write(b"a/\xff\n", "")
        (self.folder / "a/run").chmod(0o744)
        (self.folder / "a/empty").mkdir()
        (self.folder / "a/link").symlink_to("sub")

    def test_the_rows(self):
        os.mkfifo(self.folder / "a/pipe")
        kinds = {"sub": "folder", "sub/.file": "file", "run": "executable", b"\xff\n": "file"}
        kinds |= {"empty": "folder", "link": "link", "pipe": "other"}
        rows = [{"path": path, "kind": kind} for path, kind in kinds.items()]
        self.assert_rows(rows, TREE, "--exclude-columns=content", "a")

    def test_contents_are_blake3(self):
        rows = [{"path": "link", "content": "../nowhere"}]
        for size, expected in HASHES.items():
            self.write(f"t/{size}", (bytes(range(251)) * (size // 251 + 1))[:size])
            rows.append({"path": str(size), "content": expected})
        (self.folder / "t/link").symlink_to("../nowhere")
        self.assert_rows(rows, TREE, "--columns=path,content", "t")

    def test_each_kind_of_damage(self):
        def relink(copy):
            (copy / "link").unlink()
            (copy / "link").symlink_to("empty")

        self.output("sketch", TREE, "--output=sketch", "a")
        self.write("manifest", self.output("digest", TREE, "--json", "a"))
        copy = self.folder / "b"
        for damage, paths in (
            (lambda _: None, []),
            (lambda b: (b / "sub/.file").write_text("texT"), ["sub/.file", "sub/.file"]),
            (lambda b: (b / "sub/.file").rename(b / "sub/x"), ["sub/.file", "sub/x"]),
            (lambda b: (b / "run").chmod(0o644), ["run", "run"]),
            (lambda b: (b / "empty").rmdir(), ["empty"]),
            (relink, ["link", "link"]),
        ):
            shutil.copytree(self.folder / "a", copy, symlinks=True)
            damage(copy)
            rows, _ = self.diff(TREE, "a", "b")
            self.assertEqual(sorted(row["row"]["path"] for row in rows), paths)
            self.assertEqual(self.diff("sketch", "b")[1]["same"], not paths)
            self.assertEqual(self.run_command("check", "--against=b", "manifest")[0], bool(paths))
            shutil.rmtree(copy)

    def test_what_is_refused(self):
        self.assert_error("is for a folder", "digest", TREE, "a/run")
        self.assert_error("--allow-empty", "digest", TREE, "a/empty")


if __name__ == "__main__":
    unittest.main()
