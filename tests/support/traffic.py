"""How much a command reads from files."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path


def bytes_read_by(command: Sequence[str | Path], folder: Path | None = None) -> int:
    """As the kernel counts them, which leaves out sockets and mapped files."""
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        counts = Path(f"/proc/{process.pid}/io").read_text()
    if process.returncode not in (0, 1):
        raise subprocess.CalledProcessError(process.returncode, command)
    return int(re.findall(r"rchar: (\d+)", counts)[0])
