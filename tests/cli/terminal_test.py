"""What a person at a terminal meets: progress, Ctrl-C, completion and the manual page."""

import os
import pty
import re
import select
import signal
import subprocess
import time
import unittest
from pathlib import Path

from tests.cli.harness import CURVESUM, CommandTest

SHELLS = Path(Path("../shells/prefix.txt").read_text(), "bin")
BLOCK = b"line\n" * 100_000


class ProgressTest(CommandTest):
    def start(self, stderr):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
        command = subprocess.Popen([CURVESUM, "digest"], bufsize=0, env={"TERM": "xterm"}, **pipes)
        return self.enterContext(command)

    def test_a_terminal_shows_progress_and_is_then_cleared(self):
        screen, terminal = pty.openpty()
        command = self.start(terminal)
        while not select.select([screen], [], [], 0.1)[0]:
            command.stdin.write(BLOCK)
        self.assertRegex(command.communicate()[0], rb"^gls254-blake3:\w{64}  -\n$")
        shown = os.read(screen, 1 << 16)
        self.assertIn(b" MB  standard input", shown)
        self.assertTrue(shown.endswith(b"\r\x1b[K"))

    def test_a_pipe_gets_none(self):
        command = self.start(subprocess.PIPE)
        for _ in range(15):
            command.stdin.write(BLOCK)
            time.sleep(0.1)
        self.assertEqual(command.communicate()[1], b"")

    def test_ctrl_c_prints_no_digest(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)  # We may inherit it ignored.
        command = self.start(subprocess.PIPE)
        command.stdin.write(BLOCK * 9)
        command.send_signal(signal.SIGINT)
        self.assertEqual(command.communicate(), (b"", b""))
        self.assertEqual(command.returncode, -signal.SIGINT)


class HelpTest(CommandTest):
    def shell(self, *command, stdin=""):
        environment = {"PATH": f"{CURVESUM.parent}:{SHELLS}:{os.defpath}", "HOME": str(self.folder)}
        options = {"cwd": self.folder, "env": environment, "stderr": subprocess.STDOUT}
        return subprocess.check_output(command, input=stdin, text=True, **options)

    def bash(self, line):
        return self.shell(
            "bash",
            "-c",
            f"source <(curvesum completion bash); COMP_WORDS=({line})\n"
            'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _curvesum; echo "${COMPREPLY[@]}"',
        )

    def fish(self, line):
        return self.shell("fish", "-c", f"curvesum completion fish | source; complete -C '{line}'")

    def zsh(self, line):
        # Completion runs only in the line editor, so this types into one.
        return self.shell(
            "zsh",
            "-fc",
            "zmodload zsh/zpty; zpty z zsh -f\n"
            "zpty -w z 'autoload compinit; compinit -uD; source <(curvesum completion zsh)'\n"
            "zpty -w z 'curvesum() { print -r -- \"<$*>\" END$((1 + 1)) }'\n"
            f"zpty -w z $'{line}\\t'; zpty -r -m z out '*END2*'; print -r -- ${{out##*<}}",
        )

    def test_completion(self):
        for complete in (self.bash, self.fish, self.zsh):
            for line, word in (
                ("curvesum ch", "check"),
                ("curvesum digest --per", "--per-column"),
                ("curvesum check --format pg", "pgtext"),
                ("curvesum digest --suite sect571r1-b", "sect571r1-blake3"),
            ):
                self.assertIn(word, complete(line), complete.__name__)

    def test_the_manual_page_has_every_flag(self):
        roff = self.output("manual")
        self.assertEqual(self.shell("groff", "-man", "-ww", "-z", "-Tascii", stdin=roff), "")
        page = self.shell("groff", "-man", "-Tascii", "-P-cbou", stdin=roff)
        for command in ("digest", "check", "merge", "point", "info"):
            flags = re.findall(r"--[a-z-]+", self.output(command, "--help"))
            self.assertTrue(flags)
            for flag in flags:
                self.assertIn(flag, page)


if __name__ == "__main__":
    unittest.main()
