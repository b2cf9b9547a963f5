"""ssh:// sources, through a real sshd on loopback."""

import os
import shlex
import socket
import subprocess
import time
import unittest
from pathlib import Path

from tests.cli.harness import CURVESUM, CommandTest, orders
from tests.support.leave_root import way_to_leave_root

OPENSSH = Path(Path("../openssh/prefix.txt").read_text())
NOBODY = 65534


class SshTest(CommandTest):
    """The one user, `guest`, has the test's folder as its home and ./login as its shell."""

    def setUp(self):
        super().setUp()
        self.folder.chmod(0o777)
        for key in ("host", "user"):
            command = [OPENSSH / "bin/ssh-keygen", "-qted25519", "-N", "", "-f", self.folder / key]
            subprocess.run(command, check=True)
        self.set_login("")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.start_server()
        self.write("known", f"[127.0.0.1]:{self.port} {(self.folder / 'host.pub').read_text()}")
        settings = "UserKnownHostsFile=known BatchMode=yes IdentitiesOnly=yes IdentityAgent=none"
        options = " ".join(f"-o {each}" for each in settings.split())
        self.rsh = f"--rsh={OPENSSH}/bin/ssh -F /dev/null -i user {options}"

    def start_server(self):
        root = os.geteuid() == 0
        user, group = (NOBODY, NOBODY) if root else (os.geteuid(), os.getegid())
        self.write("passwd", f"guest:x:{user}:{group}::{self.folder}:{self.folder}/login\n")
        self.write("group", f"guest:x:{group}:\n")
        self.write(
            "config",
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {self.folder}/host\nPidFile none\n"
            f"AuthorizedKeysFile {self.folder}/user.pub\nStrictModes no\nPerSourcePenalties no\n",
        )
        users = [f"NSS_WRAPPER_{name.upper()}={self.folder}/{name}" for name in ("passwd", "group")]
        command = [*shlex.split(way_to_leave_root() if root else ""), "env", *users]
        command += [f"LD_PRELOAD={OPENSSH}/lib/libnss_wrapper.so", OPENSSH / "bin/sshd"]
        server = subprocess.Popen([*command, "-De", "-f", self.folder / "config"])
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        while True:
            self.assertIsNone(server.poll())
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.02)

    def set_login(self, script, path=CURVESUM.parent):
        self.write("login", f'#!/bin/sh\nPATH={path}:{os.defpath}\n{script}\nexec sh "$@"\n')
        (self.folder / "login").chmod(0o755)

    def url(self, source):
        return f"ssh://guest@127.0.0.1:{self.port}/{source}"

    def traffic(self, *arguments):
        """A diff, and the bytes that crossed the link."""
        self.set_login('tee in | sh "$@" | tee out; exit')
        rows, summary = self.diff(self.rsh, *arguments)
        return rows, summary, sum((self.folder / name).stat().st_size for name in ("in", "out"))

    def test_traffic_follows_the_difference(self):
        self.write("a.csv", orders(100_000))
        self.write("b.csv", orders(100_000, changed=range(0, 100_000, 1000)))
        _, summary, size = self.traffic("a.csv", self.url("a.csv"))
        self.assertTrue(summary["same"])
        self.assertLess(size, 4000)
        rows, summary, size = self.traffic("a.csv", self.url("b.csv"))
        self.assertEqual((rows, summary["complete"]), (self.diff("a.csv", "b.csv")[0], True))
        self.assertLess(size, 64_000)

    def test_traffic_does_not_follow_the_copies(self):
        self.write("a.csv", orders(5000))
        for counts in ([2], [16], [1000], [1, 3, 50, 700]):
            rows = (f"{i},0,more\n" * counts[i % len(counts)] for i in range(221))
            self.write("b.csv", orders(5000) + "".join(rows))
            for here, there in (("a.csv", "b.csv"), ("b.csv", "a.csv")):
                rows, _, size = self.traffic(here, self.url(there))
                self.assertEqual(rows, self.diff(here, there)[0])
                self.assertLess(size, 64_000, counts)

    def test_both_sides_may_be_remote_and_differ_throughout(self):
        self.write("a.csv", orders(20_000))
        self.write("b.csv", orders(20_000, price="{}.50"))
        urls = self.url(self.folder / "a.csv"), self.url(str(self.folder / "b.csv")[1:])
        _, summary = self.diff(self.rsh, "--max-memory=1M", "--limit=5", *urls)
        self.assertEqual(summary["only_right"], 20_000)
        self.assertEqual(summary["differing_columns"][0]["flags"], ["--type", "price=number"])
        self.assertTrue(self.diff(self.rsh, "--type=price=number", *urls)[1]["same"])

    def test_a_host_that_has_a_command_of_its_own(self):
        self.write("a.csv", orders(9))
        self.write("client", "RemoteCommand tmux attach\nRequestTTY force\n")
        rsh = self.rsh.replace("/dev/null", "client")
        self.assert_same(rsh, "a.csv", self.url("a.csv"))

    def test_a_remote_sketch(self):
        self.write("a.csv", orders(9))
        self.output("sketch", "--output=old", "--domain=d", "a.csv")
        rows, _ = self.diff(self.rsh, self.url("~/old"), "-", stdin=orders(8))
        self.assertEqual([(row["side"], "fingerprint" in row) for row in rows], [("left", True)])

    def test_names_and_flags_stay_text(self):
        name = "-o $(touch run) `touch run`;' \"*.csv"
        self.write(name, "id,$(touch run)\n1,`touch run`\n")
        flags = "--right-null=`touch run`", "--right-rename=$(touch run)=v", "--format=csv"
        self.assertTrue(
            self.diff(self.rsh, *flags, "-", self.url(name), stdin="id,v\n1,\n")[1]["same"]
        )
        program = "--remote-program=touch run; curvesum"
        self.assert_error("cannot be run", "diff", self.rsh, program, "-", self.url(name))
        for start in ("-oProxyCommand=touch run", "-luser@127.0.0.1", "a;b", "127.0.0.1:-1"):
            self.assert_error("expected ssh://", "diff", "--rsh=touch run", "-", f"ssh://{start}/x")
        self.assertFalse((self.folder / "run").exists())

    def test_faults_of_the_remote_side(self):
        self.write("a.csv", orders(2000))
        self.write("b.csv", orders(2000, changed=range(500)))
        self.write("bad.csv", "id,price,note\n1\n")
        for script, source, message in (
            ("", "none.csv", "none.csv: cannot open"),
            ("", "bad.csv", "bad.csv: line 2: 1 cell"),
            ("echo Welcome!", "b.csv", "printed 'Welcome!' before curvesum could speak"),
            ("printf hi", "b.csv", "printed 'hi' before"),
            ("printf 'Go on? '; read -r _", "b.csv", "printed 'Go on? ' before"),
            ("PATH=/bin", "b.csv", "curvesum cannot be run on the remote side"),
            ("exec curvesum unknown", "b.csv", "too old for diff"),
            (r"printf '\211curvesum diff 99\n'; exit", "b.csv", "remote curvesum is newer"),
            (r"printf '\211curvesum diff 1\n'; exit", "b.csv", "remote curvesum is older"),
            (
                'sh "$@" | { dd bs=1 count=9000 status=none; kill -9 $PPID; }',
                "b.csv",
                "link was lost",
            ),
        ):
            self.set_login(script)
            self.assert_error(message, "diff", self.rsh, "a.csv", self.url(source))
        stranger = self.url("b.csv").replace("guest", "stranger")
        self.assert_error("Permission denied", "diff", self.rsh, "a.csv", stranger)
        self.assert_error("cannot start 'no-ssh'", "diff", "--rsh=no-ssh", "a.csv", stranger)


if __name__ == "__main__":
    unittest.main()
