"""The reading options. The C++ library's table of input flags says which there are."""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, SupportsIndex, TypeAlias, TypeVar

from curvesum import _native

# The value of each flag by its name, as input/options/flag_values.h describes it.
Words: TypeAlias = dict[str, list[bytes]]
_Function = TypeVar("_Function", bound=Callable[..., object])


class Option(NamedTuple):
    flag: str
    shape: str
    for_tables: bool  # Whether it applies to a table in memory too.
    help: str


OPTIONS = {"types" if row[0] == "type" else row[0]: Option(*row) for row in _native.FLAGS}


def names_in(option: str, names: Iterable[str]) -> list[str]:
    if isinstance(names, str | bytes) or not isinstance(names, Iterable):
        raise TypeError(f"{option} must be a list of names, not {names!r:.100}")
    listed = list(names)
    for name in listed:
        if not isinstance(name, str):
            raise TypeError(f"{option}: expected a str, not {name!r:.100}")
    return listed


def as_bytes(domain: bytes | str) -> bytes:
    return domain.encode() if isinstance(domain, str) else bytes(memoryview(domain))


def _count(option: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{option}: expected a whole number, not {value!r:.100}")
    return str(operator.index(value))


def _words(option: str, shape: str, value: Any) -> list[str]:  # noqa: ANN401
    if shape == "switch":
        if isinstance(value, str):
            raise TypeError(f"{option} must be True or False, not {value!r:.100}")
        return ["true" if value else "false"]
    if shape == "size" and isinstance(value, str):
        return [value]
    if shape in ("count", "size"):
        return [_count(option, value)]
    if shape == "text" or (
        shape == "texts" and (isinstance(value, str) or not isinstance(value, Iterable))
    ):
        return names_in(option, [value])
    if shape in ("texts", "names"):
        names = names_in(option, value)
        if option == "columns" and not names:
            raise ValueError("columns is empty, and a record needs at least one column")
        return names
    if shape == "zones" and isinstance(value, str):
        return ["", value]
    if not isinstance(value, Mapping):
        raise TypeError(f"{option} must be a dict, not {type(value).__name__}")
    pairs = ((k, _count(option, v) if shape == "digits" else v) for k, v in value.items())
    return names_in(option, (word for pair in pairs for word in pair))


def encoded(option: str, shape: str, value: object) -> list[bytes]:
    return [] if value is None else [*map(str.encode, _words(option, shape, value))]


def words_of(options: Mapping[str, object], domain: bytes | str | None = None) -> Words:
    """None stands for an option's default."""
    if not isinstance(options, Mapping):
        raise TypeError(f"a side's options must be a dict, not {type(options).__name__}")
    if unknown := options.keys() - OPTIONS.keys():
        raise TypeError(f"there is no option {min(unknown)!r}")
    words = {
        OPTIONS[option].flag: encoded(option, OPTIONS[option].shape, value)
        for option, value in options.items()
    }
    return words if domain is None else words | {"domain": [as_bytes(domain)]}


def for_table(options: Mapping[str, object]) -> _native.Options:
    """For a function that takes nothing but a table in memory."""
    words = words_of(options)
    if others := [k for k, v in options.items() if v is not None and not OPTIONS[k].for_tables]:
        raise TypeError(f"{others[0]} applies only to a path or a URL")
    return _native.Options.of(words)


def lists_options(only_tables: bool = False) -> Callable[[_Function], _Function]:
    """Adds the reading options to a function's help."""

    def add(function: _Function) -> _Function:
        function.__doc__ = f"{function.__doc__}\n\n    Reading options:\n" + "".join(
            f"      {name}: {option.help}\n"
            for name, option in OPTIONS.items()
            if option.for_tables or not only_tables
        )
        return function

    return add
