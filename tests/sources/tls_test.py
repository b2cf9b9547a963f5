"""Each TLS mode against real servers on loopback. With ENGINE=mariadb, MariaDB stands for MySQL."""

import os
import tempfile
import unittest
from pathlib import Path

from tests.cli.harness import CommandTest
from tests.support import servers

MARIADB = os.environ.get("ENGINE") == "mariadb"
TLS, PLAIN, REFUSED = "TLS", "plain", "refused"


class TlsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.keys = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp")))
        servers.make_certificates(self.keys)
        self.port = servers.free_port()
        self.runner = ["env", f"HOME={self.folder}"]

    def assert_outcomes(self, login, query, cases):
        """Each case is a host, the parameters of a URL, any lines of ~/.my.cnf and the result."""
        self.write("tls.csv", "a\n1\n")
        for host, parameters, *lines, expected in cases:
            self.write(".my.cnf", "\n".join(["[client]", *lines]).replace("KEYS", str(self.keys)))
            url = (
                login.format(f"{host}:{self.port}")
                + "?"
                + parameters.replace("KEYS", str(self.keys))
            )
            status, _, err = self.run_command("diff", f"--query={query}", url, "tls.csv")
            self.assertEqual(
                [TLS, PLAIN, REFUSED][status], expected, (host, parameters, lines, err)
            )
            self.assertEqual(status == 2, any(word in err for word in ("certificate", "SSL")), err)

    def mysql(self, *flags):
        start = servers.mariadb if MARIADB else servers.mysql
        network = "--skip-networking=OFF", "--bind-address=127.0.0.1", f"--port={self.port}"
        self.server = self.enterContext(start(*network, "--performance-schema=ON", *flags))
        self.server.run("CREATE USER u IDENTIFIED BY 'x'; GRANT SELECT ON *.* TO u")
        schema = "information_schema" if MARIADB else "performance_schema"
        query = f"""SELECT variable_value <> '' AS a FROM {schema}.session_status
            WHERE variable_name = 'Ssl_cipher'"""
        return "mysql://u:x@{}/mysql", query

    def test_mysql(self):
        login = self.mysql(
            f"--ssl-cert={self.keys}/server.pem", f"--ssl-key={self.keys}/server.key"
        )
        ip, name = "127.0.0.1", "localhost"
        right, wrong = "ssl-ca=KEYS/right.pem", "ssl-ca=KEYS/wrong.pem"
        off, on = "ssl-verify-server-cert=0", "ssl-verify-server-cert"
        cases = [
            (ip, "ssl-mode=DISABLED", right, on, PLAIN),
            (ip, "", TLS),
            (ip, "", off, TLS),
            (ip, f"ssl-mode=PREFERRED&{wrong}", TLS),
            (ip, f"ssl-mode=REQUIRED&{wrong}", TLS),
            (ip, "ssl-mode=REQUIRED", off, "ssl-enforce=0", TLS),
            (name, f"ssl-mode=VERIFY_CA&{right}", TLS),
            (name, f"ssl-mode=VERIFY_CA&{wrong}", REFUSED),
            (ip, f"ssl-mode=VERIFY_IDENTITY&{right}", off, wrong, TLS),
            (ip, f"ssl-mode=VERIFY_IDENTITY&{wrong}", off, right, REFUSED),
            (name, f"ssl-mode=VERIFY_IDENTITY&{right}", REFUSED),
            (ip, "ssl-mode=VERIFY_IDENTITY", REFUSED),
            (ip, "ssl-mode=VERIFY_IDENTITY", right, TLS),
            (ip, right, TLS),
            (ip, wrong, "ssl-mode=DISABLED", REFUSED),
            (ip, "", right, on, TLS),
            (ip, "", wrong, on, REFUSED),
            (ip, "", wrong, REFUSED),
            (ip, "", wrong, off, TLS),
            (name, "", right, "ssl_mode = verify_identity", REFUSED),
        ]
        self.assert_outcomes(*login, cases)

    def test_mysql_without_tls(self):
        login = self.mysql("--skip-ssl" if MARIADB else "--tls-version=")
        ip, off = "127.0.0.1", "ssl-verify-server-cert=0"
        cases = [
            (ip, "", PLAIN),
            (ip, "", "ssl-mode=REQUIRED", REFUSED),
            (ip, "", "ssl-verify-server-cert=1", REFUSED),
            (ip, "", "enable-ssl-verify-server-cert", REFUSED),
            (ip, "", "ssl-verify-server-cert", "skip-ssl-verify-server-cert", PLAIN),
            (ip, "", "ssl-fp=00:11", REFUSED),
        ]
        cases += [
            (ip, f"ssl-mode={mode}", off, REFUSED)
            for mode in ("REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY")
        ]
        self.assert_outcomes(*login, cases)

    if not MARIADB:

        def test_postgresql(self):
            settings = [f"port = {self.port}", "listen_addresses = '127.0.0.1'"]
            query = "SELECT ssl::int AS a FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
            ip, name = "127.0.0.1", "localhost"
            right, wrong = "sslrootcert=KEYS/right.pem", "sslrootcert=KEYS/wrong.pem"
            with_tls = [
                (ip, "sslmode=disable", PLAIN),
                (ip, "sslmode=allow", PLAIN),
                (ip, "", TLS),
                (ip, "ssl=true", TLS),
                (ip, "sslmode=require", TLS),
                (ip, f"sslmode=require&{wrong}", REFUSED),
                (name, f"sslmode=verify-ca&{right}", TLS),
                (name, f"sslmode=verify-ca&{wrong}", REFUSED),
                (ip, f"sslmode=verify-full&{right}", TLS),
                (ip, f"sslmode=verify-full&{wrong}", REFUSED),
                (name, f"sslmode=verify-full&{right}", REFUSED),
            ]
            without = [
                (ip, "", PLAIN),
                (ip, "ssl=true", REFUSED),
                (ip, f"sslmode=verify-full&{right}", REFUSED),
            ]
            files = [
                f"ssl_cert_file = '{self.keys}/server.pem'",
                f"ssl_key_file = '{self.keys}/server.key'",
            ]
            for more, cases in ((["ssl = on", *files], with_tls), ([], without)):
                with servers.postgres(*settings, *more) as server:
                    server.client += [f"--port={self.port}"]
                    server.run("CREATE USER u PASSWORD 'x'")
                    self.assert_outcomes("postgresql://u:x@{}/postgres", query, cases)


if __name__ == "__main__":
    unittest.main()
