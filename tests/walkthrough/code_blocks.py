"""Runs the code of a page of the manual.

A fenced `sh` block is code. A `text` block straight after it is all that it must print, and with
none it must print nothing. Blocks that are only indented are not run.
"""

import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

_BLOCK = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Result:
    place: str
    shown: str
    printed: str


def run(page, folder, environment, with_errors=True, section=None):
    """Runs the blocks in one shell. A command that fails, even in a pipe, is an AssertionError.

    Standard error counts as printed unless `with_errors` is false. `section` chooses one by its
    heading.
    """
    text = Path(page).read_text(encoding="utf-8")
    start = text.index(f"\n## {section}\n") if section else 0
    end = (text + "\n## ").index("\n## ", start + 1) if section else len(text)
    found = _BLOCK.finditer(text, start, end)
    blocks = {text.count("\n", 0, block.start()) + 1: block for block in found}
    assert blocks, f"{page} has no code"
    with tempfile.TemporaryDirectory() as scratch:
        outputs = {line: Path(scratch, str(line)) for line in blocks}
        script = Path(scratch, "script")
        errors = " 2>&1" if with_errors else ""
        script.write_text(
            "".join(
                f"{{\n{block[1]}}} >{shlex.quote(str(outputs[line]))}{errors}\n"
                for line, block in blocks.items()
            ),
            encoding="utf-8",
        )
        command = ["bash", "-euo", "pipefail", script]
        status = subprocess.call(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL)
        results = [
            Result(f"{page}:{line}", block[2] or "", outputs[line].read_text(encoding="utf-8"))
            for line, block in blocks.items()
            if outputs[line].exists()
        ]
    assert results, f"the shell could not start on the code of {page}"
    last = results[-1]
    assert status == 0, f"{last.place} failed with status {status}:\n{last.printed}"
    assert len(results) == len(blocks), f"{last.place} ended the shell"
    return results
