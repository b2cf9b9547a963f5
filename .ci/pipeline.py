"""Runs the steps of CI, every one even after a failure, and ends with the total count."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

import includes
import linters
from tally import Tally, count_run, count_unittest, failure
from workspace import BAZELW, ROOT, source_files

_PUBLIC_VECTORS = (ROOT.parent / "shared" / "public").resolve()
# Beside the toolchain, so that a run in another clone compiles only what differs.
_BUILD_CACHE = f"""
build --disk_cache={sys.prefix}/share/disk-cache
build --experimental_disk_cache_gc_max_size=20G
"""
_LIBRARY_TESTS = [
    f"//tests/{layer}/..." for layer in ("field", "invert", "curve", "hash", "oprf", "sketch")
]
# Building all the rest a second time would take too long for a run that decides what lands.
_QUICKLY_SANITIZED = [
    f"//tests/{layer}/..." for layer in ("base", "hash", "sketch", "record", "table", "input")
]
_MARIADB_TESTS = [f"//tests/{part}:mariadb_test" for part in ("live", "repair", "sources")]


def _lint(name: str) -> Tally:
    files = linters.files_for(name, source_files())
    if not files:
        return failure(f"{name} has no file to check")
    return Tally(passed=1) if linters.run(name, files) else failure(name)


def _test(*arguments: str, compiler: str = "clang") -> Tally:
    with tempfile.TemporaryDirectory() as folder:
        events = Path(folder) / "events.json"
        command = [
            BAZELW,
            "test",
            "--keep_going",
            "--nocache_test_results",
            "--test_summary=terse",
            "--show_progress_rate_limit=60",
            f"--build_event_json_file={events}",
            *arguments,
        ]
        environment = os.environ | {"TOOLCHAIN_CC": compiler}
        return count_run(events, subprocess.call(command, cwd=ROOT, env=environment))


def _test_public_vectors(*flags: str) -> Tally:
    if not _PUBLIC_VECTORS.is_dir():
        print(f"skipped: there is no {_PUBLIC_VECTORS}")
        return Tally(skipped=1)
    return _test(
        *flags,
        f"--test_env=CURVESUM_PUBLIC_VECTORS={_PUBLIC_VECTORS}",
        f"--sandbox_add_mount_pair={_PUBLIC_VECTORS}",  # The sandbox hides all of /tmp.
        "//tests/public:all_tests",
    )


def _test_outside_bazel(module: str) -> Tally:
    """Runs a unittest module that starts Bazel itself."""
    command = [sys.executable, "-B", "-m", "unittest", module]
    result = subprocess.run(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, check=False)
    print(result.stderr, end="")
    return failure(module) if result.returncode else count_unittest(result.stderr)


def _check_includes() -> Tally:
    return Tally(passed=1) if includes.check() else failure("includes")


def _steps(full: bool) -> dict[str, Callable[[], Tally]]:
    plain = ["--define=fields=all"] if full else []
    reduced = plain or ["--define=fields=few", "--define=simde=none"]
    sanitized = ["--build_tests_only", *(["//..."] if full else _QUICKLY_SANITIZED)]
    steps: dict[str, Callable[[], Tally]] = {
        **{name: partial(_lint, name) for name in linters.NAMES},
        "test": partial(_test, *plain, "//..."),
        "public": partial(_test_public_vectors, *plain),
        "asan": partial(
            _test, *reduced, "--config=asan", "--test_tag_filters=-no-sanitizer", *sanitized
        ),
    }
    if full:
        steps["tsan"] = partial(
            _test,
            *plain,
            "--define=readers=none",  # TSan cannot see into the prebuilt libraries.
            "--config=tsan",
            "--test_tag_filters=threads,-no-sanitizer",
            *sanitized,
        )
        steps["x86"] = partial(_test, *plain, "//tests/cpus:x86_test")
        steps["consumer"] = partial(_test_outside_bazel, "tests.install.consumer_check")
        steps["module"] = partial(_test_outside_bazel, "tests.install.module_check")
        steps["gcc"] = partial(
            _test, *plain, "--platform_suffix=gcc", *_LIBRARY_TESTS, compiler="gcc"
        )
        steps["arm"] = partial(_test, *plain, "--config=arm", "//tests/cpus:arm_test")
        steps["pip"] = partial(_test_outside_bazel, "tests.install.pip_check.CloneTest")
        steps["mariadb"] = partial(_test, *plain, *_MARIADB_TESTS)
        steps["pooler"] = partial(_test, *plain, "//tests/sources:pooler_test")
        steps["nginx"] = partial(_test, *plain, "//tests/service:nginx_test")
        steps["h2spec"] = partial(_test, *plain, "//tests/service:h2spec_test")
        steps["includes"] = _check_includes
        steps["msan"] = partial(_test, "--config=msan", "//tests/constant_time:msan_test")
        steps["pip-git"] = partial(_test_outside_bazel, "tests.install.pip_check.GitUrlTest")
    return steps


def main() -> int:
    parser = argparse.ArgumentParser(prog=".ci/run", description=__doc__)
    parser.add_argument("--full", action="store_true", help="every field, and the slow steps too")
    parser.add_argument("steps", nargs="*", choices=list(_steps(True)), help="default: all")
    options = parser.parse_args()
    steps = _steps(options.full)
    if unknown := set(options.steps) - set(steps):
        parser.error(f"only .ci/full has the step {min(unknown)}")

    # By this file the cache also reaches the builds that pip starts.
    flags = Path(sys.prefix, "share/ci.bazelrc")
    flags.write_text(_BUILD_CACHE)
    os.environ["TOOLCHAIN_BAZELRC"] = str(flags)

    total = Tally()
    summary = []
    for name in options.steps or steps:
        print(f"==== {name}")
        start = time.monotonic()
        try:
            tally = steps[name]()
        except Exception:  # A broken step must not cost the other steps or the closing line.
            traceback.print_exc()
            tally = failure(f"{name} could not run")
        total += tally
        summary.append(f"{name:<13}{time.monotonic() - start:5.0f} s   {tally}")
        print(summary[-1])
    print("==== summary", *summary, total, sep="\n")
    return 1 if total.failed else 0


if __name__ == "__main__":
    sys.exit(main())
