"""Asks Bazel how it compiles each C++ source, and Clang which of our files each command reads."""

import functools
import json
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path

from workspace import BAZELW, ROOT, output_of


@dataclass(frozen=True)
class Compilation:
    """One run of the compiler. A kernel source has one for each back end."""

    directory: Path
    source: Path
    arguments: list[str]
    reads: frozenset[Path]  # The repository's files, relative to its root.

    @property
    def top_folder(self) -> str:
        """That of the repository in which the source lies, or for which it was generated."""
        parts = self.source.parts
        return parts[3] if parts[0] == "bazel-out" else parts[0]

    def entry(self) -> dict[str, object]:
        """The form that Clang's tools read from compile_commands.json."""
        return _entry(self.directory, self.arguments)


def _entry(directory: Path, arguments: list[str]) -> dict[str, object]:
    return {"directory": str(directory), "file": _value_of("-c", arguments), "arguments": arguments}


def _value_of(flag: str, arguments: list[str]) -> str:
    return arguments[arguments.index(flag) + 1]


def _commands_of(targets: list[str]) -> list[list[str]]:
    query = f'mnemonic("CppCompile", set({" ".join(targets)}))'
    graph = output_of(BAZELW, "aquery", "--output=jsonproto", "--noinclude_artifacts", query)
    commands = [action["arguments"] for action in json.loads(graph).get("actions", [])]
    # A build's tools are compiled a second time, from inputs that a cache need not have put here.
    return [arguments for arguments in commands if "-exec-" not in _value_of("-o", arguments)]


def _bazel_commands() -> list[list[str]]:
    # Targets are named one by one because `build //...` leaves out the manual ones.
    for_arm = 'attr(target_compatible_with, "aarch64", //...)'
    targets = output_of(
        BAZELW, "query", f'kind("cc_(library|binary|test) rule", //...) - {for_arm}'
    ).split()
    # This makes generated headers and the links behind include_prefix, and compiles no source.
    output_of(BAZELW, "build", "--output_groups=compilation_prerequisites_INTERNAL_", *targets)
    return _commands_of(targets)


def _without_outputs(arguments: list[str]) -> list[str]:
    outputs = {"-MD", "-MF", _value_of("-MF", arguments), "-o", _value_of("-o", arguments)}
    return [argument for argument in arguments if argument not in outputs]


def without_precompiled(arguments: list[str]) -> list[str]:
    if "-include-pch" not in arguments:
        return arguments
    at = arguments.index("-include-pch")
    return [*arguments[:at], *arguments[at + 2 :]]


def _files_read(directory: Path, commands: list[list[str]]) -> list[frozenset[Path]]:
    # The output's name is the command's index, since the scanner answers in any order.
    database = [
        _entry(directory, [*without_precompiled(arguments), "-o", str(index)])
        for index, arguments in enumerate(commands)
    ]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(database, file)
        file.flush()
        rules = output_of("clang-scan-deps", f"--compilation-database={file.name}")

    resolve = functools.cache(lambda name: (directory / name).resolve())
    reads = {}
    for rule in rules.replace("\\\n", "").splitlines():
        target, *names = shlex.split(rule)
        ours = (path for path in map(resolve, names) if path.is_relative_to(ROOT))
        reads[int(target.rstrip(":"))] = frozenset(path.relative_to(ROOT) for path in ours)
    return [reads[index] for index in range(len(commands))]


def compilations() -> list[Compilation]:
    """Every compilation of the default configuration, those of manual targets included."""
    commands = [_without_outputs(arguments) for arguments in _bazel_commands()]
    directory = Path(output_of(BAZELW, "info", "execution_root").strip())
    return [
        Compilation(directory, Path(_value_of("-c", arguments)), arguments, reads)
        for arguments, reads in zip(commands, _files_read(directory, commands), strict=True)
    ]
