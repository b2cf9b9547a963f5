"""`s3://` on a real server, with faults put in by a proxy."""

import gzip
import itertools
import json
import os
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from tests.cli.harness import REMOTE, CommandTest, orders
from tests.support import buckets, servers
from tests.support.buckets import ACCESS_KEY, SECRET_KEY, Faults

# Beyond what is fetched ahead at once, in one row group and in many.
WIDE = "SELECT range AS id, md5(range::text) AS a, sha1(range::text) AS b FROM range(300000)"
SLOW_DOWN = 503, "<Error><Code>SlowDown</Code><Message>Please slow down.</Message></Error>"
DENIED = 403, "<Error><Code>AccessDenied</Code><Message>Access Denied.</Message></Error>"


class BucketTest(CommandTest):
    names = itertools.count()

    @classmethod
    def setUpClass(cls):
        cls.store = cls.enterClassContext(buckets.minio())

    def setUp(self):
        super().setUp()
        self.bucket = f"bucket{next(self.names)}"
        self.url = f"s3://{self.bucket}"
        self.store.put(self.bucket)
        self.enterContext(mock.patch.dict(os.environ, self.store.variables()))

    def put(self, key, data=b""):
        self.store.put(f"{self.bucket}/{key}", data)

    def upload(self, name):
        self.store.upload(self.folder / name, f"{self.bucket}/{name}")

    def parquet(self, name, query, options=""):
        path = self.folder / name
        servers.DuckDb().run(f"COPY ({query}) TO '{path}' (FORMAT parquet {options})")
        self.upload(name)
        return path.stat().st_size

    def proxy(self, before=lambda _: None, **settings):
        faults = self.enterContext(buckets.in_front_of(self.store, Faults(before, **settings)))
        os.environ.update(self.store.variables(faults.port))
        return faults

    def assert_as_on_disk(self, name, *flags):
        digests = [
            self.output("digest", "--total", *flags, source)
            for source in (name, f"{self.url}/{name}")
        ]
        self.assertEqual(digests[0], digests[1], name)


class ReadingTest(BucketTest):
    def test_each_format_gives_the_digest_of_its_file(self):
        large = orders(1_500_000)
        files = {
            "a b+c%41é?#@:.txt": ("lines", "x\ny\n"),
            "h.hex": ("hex", "00ff\n"),
            "t.csv": ("csv", orders(9)),
            "large.csv": ("csv", large),
            "just_over.csv": ("csv", large[: large.index("\n", 1 << 20) + 1]),
            "t.csv.gz": ("csv", gzip.compress(large.encode(), 1)),
            "t.copy": ("pgtext", "a\tb\n1\t\\N\n"),
            "t.jsonl": ("jsonl", '{"a": 1}\n' * 200_000 + '{"late": 2}\n'),
        }
        for name, (kind, data) in files.items():
            self.write(name, data)
            self.upload(name)
            self.assert_as_on_disk(name, f"--format={kind}")
        self.write("empty/t.csv", "")
        self.upload("empty")
        self.assert_as_on_disk("empty", "--format=tree")
        self.assert_error("no rows", "digest", "--format=csv", f"{self.url}/empty/t.csv")
        self.parquet("small.parquet", "SELECT 1 AS a")
        self.write("p.parquet.gz", gzip.compress((self.folder / "small.parquet").read_bytes()))
        self.upload("p.parquet.gz")
        for name in ("small.parquet", "p.parquet.gz"):
            self.assert_as_on_disk(name, "--format=parquet")

    def test_parquet_fetches_only_its_columns_and_groups_and_each_once(self):
        size = self.parquet("one.parquet", WIDE, ", ROW_GROUP_SIZE 1000000")
        self.parquet("many.parquet", WIDE, ", ROW_GROUP_SIZE 16384")
        self.assertGreater(size, 16 << 20)
        faults = self.proxy(delay=0.02)

        def fetched():
            total = sum(each.answered for each in faults.seen)
            faults.seen.clear()
            return total / size

        for name in ("one.parquet", "many.parquet"):
            faults.most_in_flight = 0
            self.assert_as_on_disk(name, "--format=parquet", "--threads=1")
            self.assertLess(fetched(), 1.02)
            self.assertGreater(faults.most_in_flight, 3)
            self.assert_as_on_disk(name, "--format=parquet", "--columns=id")
            self.assertLess(fetched(), 0.1)
        self.parquet("other.parquet", WIDE + " WHERE range != 150000")
        for name, most in ("one.parquet", 2.05), ("many.parquet", 1.15):
            rows, _ = self.diff(f"{self.url}/{name}", "other.parquet")
            self.assertEqual([row["row"]["id"] for row in rows], ["150000"])
            self.assertLess(fetched(), most)

    def test_a_listing_of_many_pages_and_none_of_its_neighbours(self):
        rows = [{"k": str(i % 3), "v": str(i)} for i in range(1100)]
        with ThreadPoolExecutor(4) as pool:
            keys = (f"t/k={row['k']}/part-{row['v']}.csv" for row in rows)
            list(pool.map(self.put, keys, (f"v\n{row['v']}\n" for row in rows)))
        for key in ("t2/part-0.csv", "t.csv", "t-old/part-0.csv"):
            self.put(key, "v\nother\n")
        for marker in ("t/_SUCCESS", "t/k=9/", "t/k=1_$folder$"):
            self.put(marker)
        faults = self.proxy(delay=0.01)
        self.assert_rows(rows, "--format=csv", "--threads=1", f"{self.url}/t")
        self.assertGreater(faults.most_in_flight, 8)
        self.assertEqual(sum(each.is_download for each in faults.seen), 1 + len(rows))
        self.assertTrue(any("continuation-token" in each.path for each in faults.seen))
        self.assert_rows([{"v": "other"}], "--format=csv", f"{self.url}/t2/")
        self.assert_error("no object or folder of this name", "digest", f"{self.url}/t-")
        self.assert_error("no such bucket", "digest", "s3://absent/t")

    def test_folders_of_tables_and_trees(self):
        self.write("db/users.csv", "id\n1\n")
        self.write("db/orders/part-0.jsonl", '{"a": 1}')
        self.write("db/orders/part-1.jsonl", '{"b": 2}')
        self.write("db/orders.old/x.csv", "id\n2\n")
        self.upload("db")
        found = self.summaries("db", f"{self.url}/db")
        self.assertEqual(set(found), {"users", "orders", "orders.old/x"})
        self.assertTrue(all(each["same"] for each in found.values()))
        self.assert_as_on_disk("db", "--format=tree")
        self.assert_as_on_disk("db/orders", "--format=jsonl", "--columns=b")
        (self.folder / "hive").mkdir()
        self.parquet("hive/000000_0", "SELECT 1 AS a")
        self.assert_same("hive/000000_0", f"{self.url}/hive")
        self.put("db/users.csv", "id\n3\n")
        self.assertIs(self.summaries("db", f"{self.url}/db")["users"]["same"], False)

    def test_a_whole_bucket_is_a_folder(self):
        self.put("part-0.csv", "v\n1\n")
        for url in (self.url, self.url + "/"):
            self.assert_rows([{"v": "1"}], "--format=csv", url)

    def test_logs_count_as_they_do_on_a_disk(self):
        for key in ("delta/_delta_log/0.json", "ice/metadata/v1.metadata.json"):
            self.put(key, "{}")
        for key in ("delta/k=1/part-0.csv", "ice/data/0.csv", "s/k=1/part-0.csv"):
            self.put(key, "v\n1\n")
        for key in ("delta", "delta/k=1", "ice", "ice/data"):
            self.assert_error("#delta-and-iceberg", "digest", "--format=csv", f"{self.url}/{key}")
        self.put("s/k=1/part-1.csv", "v\nfailed\n")
        self.put("s/_spark_metadata/0", 'v1\n{"path":"s3a://b/s/k=1/part-0.csv","action":"add"}')
        self.assert_rows([{"k": "1", "v": "1"}], "--format=csv", f"{self.url}/s")
        self.assert_rows([{"v": "1"}], "--format=csv", f"{self.url}/s/k=1")

    def test_the_other_commands(self):
        self.write("t.csv", orders(50))
        self.write("u.csv", orders(50, changed={7}))
        self.upload("t.csv")
        self.parquet("t.parquet", WIDE.replace("300000", "40000"), ", ROW_GROUP_SIZE 8192")
        source = f"{self.url}/t.csv"
        self.output("sketch", "--output=t.sketch", source)
        self.upload("t.sketch")
        for left in (source, f"{self.url}/t.sketch", f"ssh://host/{source}"):
            self.assertEqual(self.diff(*REMOTE, left, "u.csv")[1]["only_right"], 1)
        self.output("keygen", "--output=key")
        for name, column in ("t.csv", "note"), ("t.parquet", "id"):
            for place, output in ("", f"1{name}"), (f"{self.url}/", f"2{name}"):
                flags = "--key-file=key", f"--column={column}", f"--output={output}"
                self.output("pseudonymise", *flags, place + name)
            self.assertEqual(*((self.folder / f"{i}{name}").read_bytes() for i in (1, 2)))
        self.assert_error("only a file on this machine", "sketch", f"--output={source}", "t.csv")

    def test_a_manifest_alone_makes_no_request(self):
        self.put("t.txt", "x\n")
        source = f"{self.url}/t.txt"
        manifests = [self.output("digest", *flags, source) for flags in ([], ["--json"])]
        self.assertEqual(json.loads(manifests[1])["file"], source)
        faults = self.proxy()
        for manifest, flags in itertools.product(manifests, ([], ["--ignore-missing"])):
            status, _, err = self.run_command("check", *flags, stdin=manifest)
            self.assertEqual(status, 2)
            self.assertIn("a manifest alone makes no connection", err)
        self.assertEqual(faults.seen, [])
        self.put("SUMS", manifests[0])
        found = self.output("check", f"--against={source}", f"{self.url}/SUMS")
        self.assertEqual(found, f"{source}: OK\n")

    def test_keys_that_no_path_can_name_are_refused(self):
        listing = "<ListBucketResult>{}</ListBucketResult>"
        entry = "<Contents><Key>{}</Key><Size>2</Size></Contents>"
        for keys, why in (["t/a//b"], "has //"), (["t/../u"], "has //"), (["t/a", "t/a/b"], "both"):
            # This server refuses such keys, and AWS does not.
            answer = 200, listing.format("".join(map(entry.format, keys)))
            self.proxy(lambda each, answer=answer: each.is_listing and each.refuse(answer))
            self.assert_error(why, "digest", "--format=tree", f"{self.url}/t/")
        self.assert_error("has //", "digest", f"{self.url}/t/../u")


class FaultTest(BucketTest):
    def once(self, when, action):
        """Runs the action before the first such request goes on."""
        lock, done = threading.Lock(), []

        def before(exchange):
            with lock:
                if not done and when(exchange):
                    done.append(action())

        self.proxy(before)

    def changes(self, key, data):
        return [
            ("replaced", lambda: self.put(key, data.replace(b"1", b"2"))),
            ("replaced", lambda: self.put(key, data[: len(data) // 2])),
            ("replaced", lambda: self.put(key, data + data[-100:])),
            ("deleted", lambda: self.store.request("DELETE", f"{self.bucket}/{key}")),
        ]

    def test_an_object_that_changes_is_an_error(self):
        self.parquet("t.parquet", WIDE.replace("300000", "40000"))
        self.write("t.csv", orders(200_000))
        for kind in ("csv", "parquet"):
            data = (self.folder / f"t.{kind}").read_bytes()
            for key, source in (f"t.{kind}",) * 2, (f"{kind}/part-0.{kind}", kind):
                for how, change in self.changes(key, data):
                    self.put(key, data)
                    self.once(lambda each: "=0-" not in each.headers.get("range", "=0-"), change)
                    source_url = f"{self.url}/{source}"
                    self.assert_error(f"object was {how}", "digest", f"--format={kind}", source_url)

    def test_a_part_that_changes_after_it_was_read_is_an_error(self):
        data = orders(20).encode()
        self.put("t/part-1.csv", data)
        for kind in ("csv", "tree"):
            for how, change in self.changes("t/part-0.csv", data):
                self.put("t/part-0.csv", data)
                self.put("t/part-1.csv", data)
                listings = itertools.count()
                self.once(lambda each, count=listings: each.is_listing and next(count), change)
                message = f"part-0.csv: the object was {how}"
                self.assert_error(message, "digest", f"--format={kind}", f"{self.url}/t")

    def test_a_replacement_that_the_listing_does_not_show_is_an_error(self):
        """As when it comes within the same second."""
        self.put("t/part-0.csv", "v\n1\n")
        entry = "<Key>t/part-0.csv</Key><LastModified>2026-01-01T00:00:00Z</LastModified>"
        answer = (
            200,
            f"<ListBucketResult><Contents>{entry}<Size>4</Size></Contents></ListBucketResult>",
        )

        def before(exchange):
            if exchange.is_listing:
                exchange.refuse(answer)
            if exchange.is_download:
                self.put("t/part-0.csv", "v\n2\n")

        self.proxy(before)
        self.assert_error("object was replaced", "digest", "--format=csv", f"{self.url}/t/")

    def test_passing_faults_are_retried(self):
        self.write("t/part-0.csv", orders(400_000))
        self.write("t/part-1.csv", orders(9))
        self.upload("t")
        tries = {}

        def before(exchange):
            which = exchange.method, exchange.path, exchange.headers.get("range")
            turn = next(tries.setdefault(which, itertools.count())) % 3
            exchange.refusal = SLOW_DOWN if turn == 0 else None
            exchange.cut = turn == 1

        self.proxy(before)
        self.assert_as_on_disk("t", "--format=csv")

    def test_lasting_faults_end_within_a_bound(self):
        for i in range(100):
            self.put(f"t/part-{i}.csv", "v\n1\n")
        os.environ["AWS_MAX_ATTEMPTS"] = "3"
        faults = self.proxy(
            lambda each: each.is_download and "-5." in each.path and each.refuse(SLOW_DOWN)
        )
        self.assert_error("in 3 tries: Please slow down", "diff", f"{self.url}/t", f"{self.url}/t")
        self.assertLessEqual(sum(each.refusal is not None for each in faults.seen), 2 * 3)
        os.environ.update(self.store.variables(servers.free_port()))
        self.assert_error("no good answer from http://127.0.0.1", "digest", f"{self.url}/t")

    def test_a_log_that_cannot_be_looked_for_is_an_error(self):
        self.put("t/k=1/part-0.csv", "v\n1\n")
        os.environ["AWS_MAX_ATTEMPTS"] = "1"
        arguments = "--format=csv", f"{self.url}/t/k=1"
        self.proxy(lambda each: "delimiter" in each.path and each.refuse(SLOW_DOWN))
        self.assert_error("slow down", "digest", *arguments)
        invalid = 400, "<Error><Code>InvalidRequest</Code><Message>Not so.</Message></Error>"
        self.proxy(lambda each: "delimiter" in each.path and each.refuse(invalid))
        self.assert_error("Not so.", "digest", *arguments)
        beside = "".join(
            f"<CommonPrefixes><Prefix>t/{name}/</Prefix></CommonPrefixes>"
            for name in ("..", "_delta_log")
        )
        odd = 200, f"<ListBucketResult>{beside}</ListBucketResult>"
        self.proxy(lambda each: "delimiter" in each.path and each.refuse(odd))
        self.assert_error("a part of a Delta table", "digest", *arguments)
        # A policy that allows nothing but the folder.
        self.proxy(
            lambda each: "k%3D1%2F" in each.path or "part" in each.path or each.refuse(DENIED)
        )
        self.assert_rows([{"v": "1"}], *arguments)


class SettingsTest(BucketTest):
    def test_no_secret_reaches_a_message(self):
        self.put("t", "x\n")
        os.environ["AWS_SESSION_TOKEN"] = "dummy-session-token"
        echo = f"<Error><Code>X</Code><Message>{ACCESS_KEY} dummy-session-token</Message></Error>"
        self.proxy(lambda each: each.refuse((400, echo) if each.method == "GET" else DENIED))
        urls = [
            f"s3://{ACCESS_KEY}:{SECRET_KEY}@{self.bucket}/t",
            f"{self.url}/t?X-Amz-Signature=dummy",
            f"s3a://{ACCESS_KEY}:{SECRET_KEY}@{self.bucket}/t",
        ]
        self.write("t", "x\n")
        runs = [
            self.run_command(*verb, url) for url in urls for verb in (["digest"], ["diff", "t"])
        ]
        runs.append(self.run_command("digest", f"{self.url}/t"))
        self.assertIn("... ...", runs[-1][2])
        os.environ["AWS_ENDPOINT_URL"] = "http://user:dummy@127.0.0.1:1"
        runs.append(self.run_command("digest", f"{self.url}/t"))
        for status, out, err in runs:
            self.assertEqual((status, out), (2, ""))
            self.assertNotIn("dummy", err)

    def test_wrong_or_no_credentials(self):
        self.put("t", "x\n")
        os.environ["AWS_SECRET_ACCESS_KEY"] = "wrong"
        self.assert_error("denies access", "digest", f"{self.url}/t")
        del os.environ["AWS_ACCESS_KEY_ID"], os.environ["AWS_SECRET_ACCESS_KEY"]
        self.assert_error("no usable credentials", "digest", f"{self.url}/t")
        reading = {"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject"}
        reading["Resource"] = f"arn:aws:s3:::{self.bucket}/*"
        policy = json.dumps({"Version": "2012-10-17", "Statement": [reading]})
        self.store.request("PUT", self.bucket, policy.encode(), "policy=")
        self.assertEqual(
            self.output("digest", "--total", f"{self.url}/t").strip(), self.digest("x")
        )

    def test_a_profile_in_the_files(self):
        self.write("t", "x\n")
        self.upload("t")
        endpoint = os.environ["AWS_ENDPOINT_URL"].replace("127.0.0.1", "localhost")
        self.write("config", f"[profile lake]\nendpoint_url = {endpoint}\n")
        keys = f"aws_access_key_id = {ACCESS_KEY}\naws_secret_access_key = {SECRET_KEY}"
        self.write("keys", f"[lake]\n{keys}\n")
        for name in ("ENDPOINT_URL", "ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "REGION"):
            del os.environ[f"AWS_{name}"]
        os.environ.update(AWS_CONFIG_FILE="config", AWS_SHARED_CREDENTIALS_FILE="keys")
        os.environ["AWS_PROFILE"] = "lake"
        self.assert_as_on_disk("t")
        del os.environ["AWS_PROFILE"]
        with mock.patch.dict(os.environ, AWS_DEFAULT_PROFILE="lake"):
            self.assert_error("not AWS_DEFAULT_PROFILE", "digest", f"{self.url}/t")
        os.environ.update(AWS_PROFILE="lkae", AWS_ENDPOINT_URL=endpoint)
        self.assert_error("AWS_PROFILE names 'lkae'", "digest", f"{self.url}/t")

    def test_tls_and_another_region(self):
        servers.make_certificates(self.folder)
        store = self.enterContext(buckets.minio("eu-west-1", self.folder))
        store.put("lake/t", "x\n")
        os.environ.update(store.variables())
        self.assert_error("name its authority with AWS_CA_BUNDLE", "digest", "s3://lake/t")
        os.environ["AWS_CA_BUNDLE"] = "wrong.pem"
        self.assert_error("cannot trust https://127.0.0.1", "digest", "s3://lake/t")
        os.environ["AWS_CA_BUNDLE"] = "right.pem"
        self.assertEqual(self.output("digest", "--total", "s3://lake/t").strip(), self.digest("x"))


if __name__ == "__main__":
    unittest.main()
