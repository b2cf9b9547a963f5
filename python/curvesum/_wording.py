"""The C++ library's messages name the command's flags. This puts Python's keywords for them."""

import re
from collections.abc import Sequence

from curvesum import _native
from curvesum._options import OPTIONS

_KEYWORDS = {option.flag: keyword for keyword, option in OPTIONS.items()}
# A quoted name or value, which is the user's own text; or a flag, with the word after it if that
# is no prose.
_VALUE = rf"'[^']*'|(?:{'|'.join(_native.FORMATS)})\b|[a-zA-Z-]*[0-9=_][\w=-]*"
_PART = re.compile(rf"(?<!\w)'.*?'(?!\w)|(?<![^\s(])--([a-z][a-z-]*)(?![\w=.-])(?: ({_VALUE}))?")


def _keyword(flag: str) -> tuple[str, str, str]:
    """The dict that has this flag if it is one side's, its keyword and its shape."""
    side, _, rest = flag.partition("-")
    holder, flag = (f"{side}_options", rest) if side in ("left", "right") else ("", flag)
    keyword = _KEYWORDS.get(name := flag.replace("-", "_"), name)
    return holder, keyword, OPTIONS[keyword].shape if keyword in OPTIONS else "text"


def _argument(flag: str, value: str | None) -> str:
    holder, keyword, shape = _keyword(flag)
    given: object = value
    if shape == "switch":
        given = True
    elif value is None:
        return holder or keyword
    elif shape in ("pairs", "digits"):
        column, _, setting = value.rpartition("=")
        given = {column: int(setting) if shape == "digits" else setting}
    elif shape == "names":
        given = [value]
    elif keyword == "max_memory":
        given = int(value.removesuffix("M")) << 20
    elif shape == "count":
        given = int(value)
    return f"{holder}={ {keyword: given}!r}" if holder else f"{keyword}={given!r}"


def in_keywords(message: str) -> str:
    def respell(part: re.Match[str]) -> str:
        flag, value = part.groups()
        if flag is None:
            return part[0]
        return _argument(flag, value and value.strip("'"))

    message = re.sub(r"write --(left|right)- before its name$", r"put it in \1_options", message)
    return _PART.sub(respell, message)


def advice(arguments: Sequence[object]) -> str:
    """For the flags that a diff suggests, each of which is followed by its value if it has one."""
    words = map(str, arguments)
    spelled = [
        _argument(flag[2:], None if _keyword(flag[2:])[2] == "switch" else next(words))
        for flag in words
    ]
    return f" Try {', '.join(spelled)}" if spelled else ""
