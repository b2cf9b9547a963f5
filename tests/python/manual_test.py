"""Runs the manual's `console` and `pycon` blocks on real servers, and follows its links.

In a `console` block, `$ ` begins a command and the rest is what it prints, with `…` for any text.
A block with a title is written to that file. Other tests run the blocks in OTHER_TESTS.
"""

import doctest
import os
import re
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from tests.support import buckets, servers

ROOT = Path.cwd()
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
PROGRAMS = [
    "python/curvesum/bin",
    "service",
    "invert/optimizer",
    "../grpcurl/bin",
]
BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
OTHER_TESTS = {
    "c.md": {"sh", "text"},  # //tests/install:c_library_test
    "exports.md": {"sh", "text"},  # //tests/walkthrough
    "walkthrough.md": {"sh", "text"},
    "install.md": {"sh", "text", "starlark"},  # .ci/full consumer module
    "lakes.md": {"pycon"},  # lakes_test.py
    "python.md": {"python"},  # spark_test.py
}
ROWS = [(i, "234.67" if i == 123 else f"{i}.50") for i in range(1, 1001)]
SHOP = f"""CREATE TABLE customers (id int PRIMARY KEY);
    INSERT INTO customers VALUES {",".join(f"({i})" for i in range(100))};
    CREATE TABLE orders (id int PRIMARY KEY, total decimal(9, 2));
    INSERT INTO orders VALUES {",".join(f"({i}, {total})" for i, total in ROWS)};"""
ORDERS = "id,total\n" + "".join(f"{i},{total}\n" for i, total in ROWS)


@pytest.fixture(scope="module")
def hosts():
    """What stands in for each host and path that the examples name, and the variables of S3."""
    with servers.postgres() as postgres, servers.mysql() as mysql, buckets.minio() as store:
        postgres.run("CREATE DATABASE shop")
        postgres.run(SHOP, "shop")
        mysql.run(f"CREATE DATABASE shop; USE shop; {SHOP}")
        mysql.run("UPDATE orders SET total = 234.66 WHERE id = 123", "shop")
        store.put("lake/orders/part-0.csv", ORDERS)
        real = {
            "mysql://user@old/shop": mysql.url("shop"),
            "postgresql://user@new/shop": postgres.url("shop"),
            "/opt/lib/libduckdb.so": f"{servers.PREFIX}/lib/libduckdb.so",
            "127.0.0.1:50051": f"127.0.0.1:{servers.free_port()}",
        }
        yield real, store.variables()


def start_server(command, address, stack):
    arguments = [*shlex.split(command), f"--listen={address}"]
    server = stack.enter_context(subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True))
    stack.callback(server.kill)
    assert any("listening on" in line for line in server.stderr)


def run_console(block, address, stack):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        if command.endswith(" &"):
            start_server(command[:-2], address, stack)
            continue
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        pattern = ".*".join(map(re.escape, shown.replace("…\n", "…").split("…")))
        assert re.fullmatch(pattern, done.stdout, re.DOTALL), f"{command}\n{done.stdout}"
        assert done.returncode in ((0, 1) if " diff " in command else (0,)), command


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text()], ids=lambda page: page.name
)
def test_the_examples(page, hosts, tmp_path, monkeypatch):
    real, variables = hosts
    monkeypatch.chdir(tmp_path)
    Path("orders.csv").write_text(ORDERS)
    servers.DuckDb().run(SHOP, tmp_path / "shop.duckdb")
    Path("ssh").write_text("#!/bin/sh\nexec curvesum remote\n")
    Path("ssh").chmod(0o755)
    folders = [tmp_path, *(os.path.abspath(ROOT / folder) for folder in PROGRAMS), os.defpath]
    path = {"PATH": ":".join(map(str, folders)), "no_proxy": "127.0.0.1"}
    for name, value in (variables | path).items():
        monkeypatch.setenv(name, value)
    text, names = page.read_text(), {}
    for example, stand_in in real.items():
        text = text.replace(example, stand_in)
    with ExitStack() as stack:
        for language, title, block in BLOCK.findall(text):
            if title:
                Path(title).write_text(block)
            elif language == "console":
                run_console(block, real["127.0.0.1:50051"], stack)
            elif language == "pycon" and page.name not in OTHER_TESTS:
                test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
                assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
                names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_is_run(page):
    """An indented block is a formula, a synopsis or a command that sets up."""
    text = page.read_text()
    run = {"cpp", "mermaid", *OTHER_TESTS.get(page.name, ())}
    run |= {"console", "pycon"} if "```console" in text else set()
    assert {language for language, title, _ in BLOCK.findall(text) if not title} <= run
    for line in re.findall(r"^    (?:\$|>>>|curvesum\S*) .*", BLOCK.sub("", text), re.MULTILINE):
        assert re.search(r" \[?[A-Z]{4,}", line), line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages(page):
    for name, anchor in re.findall(r"\]\(([\w./]*\.md|)(?:#([\w-]+))?\)", page.read_text()):
        target = (page.parent / name if name else page).read_text()
        headings = re.findall(r"^#+ (.*)", BLOCK.sub("", target), re.MULTILINE)
        anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
        assert not anchor or anchor in anchors, (name, anchor)
