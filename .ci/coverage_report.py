"""Runs the tests that reach some folders, and reports the coverage of those folders' C++."""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

from workspace import BAZELW, ROOT, output_of, source_files

_NOT_PRODUCT = {"bench", "examples", "tests"}
# The last three check how the code is packed or compiled, which the counters disturb.
_USUAL_TESTS = """tests(//tests/...) - attr(tags, manual, //tests/...)
    - //tests/install/... - //tests/constant_time/... - //tests/python:wheel_test"""


# A line ("DA") or a branch ("BRDA"), the number of its line, and whether it ran.
_Mark = tuple[str, int, bool]


def _measure(folders: list[str], store: Path) -> int:
    """Writes tests.lcov in `store`, and returns the exit status of the tests."""
    shutil.rmtree(store, ignore_errors=True)
    store.mkdir()

    # Each program and plugin maps its own file (%m) into memory, so even a killed process counts.
    # The path is compiled in, since some tests start the command with an empty environment.
    counters = [f"-fprofile-instr-generate={store}/%m.profraw", "-fprofile-continuous"]
    # This gives the path, and one counter, to the programs that have none of the folders' code.
    stub = store / "stub.c"
    stub.write_text("__attribute__((retain, used)) static void Stub(void) {}")
    output_of("clang", *counters, "-fPIC", "-c", str(stub), "-o", f"{stub}.o")

    labels = f"^//({'|'.join(folders)})\\b"
    # With counters, the unrolled arithmetic would take minutes a file to compile.
    sources = f"{labels},-/internal/.*kernels.cc"
    flags = [
        f"--per_file_copt={sources}@-O1,-fcoverage-mapping,-fprofile-update=atomic",
        f"--per_file_copt={sources}@{','.join(counters)}",
        "--linkopt=-fprofile-instr-generate",
        f"--linkopt={stub}.o",
        f"--sandbox_writable_path={store}",
    ]

    def query(expression: str, output: str) -> list[str]:
        return output_of(BAZELW, "cquery", *flags, f"--output={output}", expression).split()

    usual = f"set({output_of(BAZELW, 'query', _USUAL_TESTS)})"
    tests = query(f"let t = {usual} in $t ^ rdeps($t, filter('{labels}', deps($t)))", "starlark")
    run = [BAZELW, "test", *flags, "--keep_going", "--nocache_test_results", "--test_summary=terse"]
    status = subprocess.call([*run, *tests], cwd=ROOT, stdout=sys.stderr)

    programs = query(f"kind('cc_binary|cc_test', deps(set({' '.join(tests)})))", "files")
    objects = [f"--object={path}" for path in programs if (ROOT / path).is_file()]
    merged = str(store / "tests.profdata")
    output_of("llvm-profdata", "merge", "-o", merged, *map(str, store.glob("*.profraw")))
    lcov = output_of("llvm-cov", "export", "--format=lcov", f"--instr-profile={merged}", *objects)
    # Bazel shows the compiler a source under /proc/self/cwd, and a header through a link.
    lcov = re.sub(r"(?m)^SF:(.*/_virtual_includes/[^/]+/curvesum|/proc/self/cwd)/", "SF:", lcov)
    wanted = tuple(f"SF:{folder}/" for folder in folders)
    records = re.findall(r"(?ms)^SF:.*?^end_of_record\n", lcov)
    (store / "tests.lcov").write_text("".join(one for one in records if one.startswith(wanted)))
    return status


def _read(lcov: Path) -> dict[str, list[_Mark]]:
    files: dict[str, list[_Mark]] = {}
    for line in lcov.read_text().splitlines():
        kind, _, rest = line.partition(":")
        if kind == "SF":
            marks = files[rest] = []
        elif kind in ("DA", "BRDA"):
            marks.append((kind, int(rest.split(",")[0]), not rest.endswith((",0", ",-"))))
    return files


def _outcomes(marks: list[_Mark], wanted: str) -> list[bool]:
    return [ran for kind, _, ran in marks if kind == wanted]


def _print_table(files: dict[str, list[_Mark]], folders: list[str]) -> None:
    print("   lines  missed branches missed")
    worst_first = sorted(files, key=lambda name: -_outcomes(files[name], "BRDA").count(False))
    for start in [*worst_first, *(f"{folder}/" for folder in folders), ""]:
        marks = [mark for name in files if name.startswith(start) for mark in files[name]]
        for ran in _outcomes(marks, "DA"), _outcomes(marks, "BRDA"):
            print(f"{sum(ran) / len(ran) if ran else 1:>8.1%}{ran.count(False):>8}", end="")
        print(f"  {start or 'total'}")


def _print_untested(name: str, marks: list[_Mark]) -> None:
    text = (ROOT / name).read_text().splitlines()
    for number in sorted({number for _, number, ran in marks if not ran}):
        taken = [ran for kind, at, ran in marks if kind == "BRDA" and at == number]
        how = (
            "never ran" if ("DA", number, False) in marks else f"took {sum(taken)} of {len(taken)}"
        )
        print(f"{name}:{number}: {how}: {text[number - 1]}")


def main() -> int:
    parser = argparse.ArgumentParser(prog=".ci/coverage", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="from the root; default: all")
    parser.add_argument("--show", nargs="+", metavar="FILE", help="what the last run left untested")
    options = parser.parse_args()
    store = Path(output_of(BAZELW, "info", "output_base").strip(), "coverage")
    lcov = store / "tests.lcov"

    if options.show:
        files = _read(lcov) if lcov.exists() else {}
        for name in options.show:
            if name not in files:
                parser.error(f"the last run did not measure {name}")
            _print_untested(name, files[name])
        return 0

    with_code = {path.parts[0] for path in source_files() if path.suffix == ".cc"}
    folders = [str(folder) for folder in options.folders] or sorted(with_code - _NOT_PRODUCT)
    status = _measure(folders, store)
    _print_table(_read(lcov), folders)
    if status:
        print("Some tests failed or did not build, so the figures are too low.")
    return status


if __name__ == "__main__":
    sys.exit(main())
