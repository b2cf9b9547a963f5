"""The C++ library's messages name the command's flags. This puts Python's keywords for them."""

import re
from collections.abc import Sequence

from curvesum import _native
from curvesum._options import OPTIONS
from curvesum._settings import SHAPES

_KEYWORDS = {option.flag.replace("_", "-"): keyword for keyword, option in OPTIONS.items()}
_KEYWORDS |= {keyword.replace("_", "-"): keyword for keyword in SHAPES}
# The source's name and a quoted name or value are the user's own text. A flag takes the word after
# it along, if that is no prose.
_OWN = r"^(?!--)[^:']*: |(?<!\w)'.*?'(?!\w)"
_FLAG = rf"(?<![^\s(])--({'|'.join(_KEYWORDS)})(?![\w=-]|\.\S)"
_VALUE = rf"'[^']*'|(?:{'|'.join(_native.FORMATS)})\b|[a-zA-Z-]*[0-9=_][\w=-]*"
_PART = re.compile(rf"{_OWN}|\b(flag)(?=s?\b)|{_FLAG}(?: ({_VALUE}))?( (?=--))?")
_PHRASES = {
    r"write --(left|right)- before its name$": r"put it in \1_options",
    r"`diff --exclude-tables`": "diff_tables with --exclude-tables",
    r"write --(left|right)-(where|expr)$": r"put it in \1_options",
    r"pass --query\b": "pass a query",
}


def _argument(flag: str, value: str | None) -> tuple[str, object]:
    """The keyword for a flag without its dashes, and its value if that is known."""
    side, _, rest = flag.partition("-")
    if side in ("left", "right"):
        return f"{side}_options", dict([_argument(rest, value)])
    keyword = _KEYWORDS[flag]
    shape = OPTIONS[keyword].shape if keyword in OPTIONS else SHAPES[keyword]
    if shape == "switch" or value is None:
        return keyword, shape == "switch" or None
    if shape == "pairs":
        return keyword, dict([value.rpartition("=")[::2]])
    if shape == "count" and value.isdecimal():
        return keyword, int(value)
    if keyword == "max_memory" and value[:-1].isdecimal():
        return keyword, int(value[:-1]) << 20
    return keyword, [value] if shape == "names" else value


def _spelled(flag: str, value: str | None) -> str:
    keyword, given = _argument(flag, value)
    return keyword if given is None else f"{keyword}={given!r}"


def _respelled(part: re.Match[str]) -> str:
    word, flag, value, before_another = part.groups()
    if flag is None:
        return "option" if word else part[0]
    return _spelled(flag, value and value.strip("'")) + (", " if before_another else "")


def in_keywords(message: str) -> str:
    for phrase, ours in _PHRASES.items():
        message = re.sub(phrase, ours, message)
    return _PART.sub(_respelled, message)


def _merged(old: object, new: object) -> object:
    """The value of a keyword whose flag is given twice."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return new if old is None else [*(old if isinstance(old, list) else [old]), new]


def advice(arguments: Sequence[object]) -> str:
    """For the flags that a diff suggests, each of which is followed by its value if it has one."""
    words = map(str, arguments)
    given: dict[str, object] = {}
    for flag in words:
        is_switch = _argument(flag[2:].removeprefix("left-").removeprefix("right-"), "")[1] is True
        keyword, value = _argument(flag[2:], None if is_switch else next(words))
        given[keyword] = _merged(given.get(keyword), value)
    spelled = ", ".join(f"{keyword}={value!r}" for keyword, value in given.items())
    return f" Try {spelled}" if spelled else ""
