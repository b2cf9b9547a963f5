"""The main job beside other programs, in one run, and the chart of that."""

import math
from html import escape

from bench.cli.sections import LINES, sort_and_hash, write_lines
from bench.hash.sections import PROGRAM
from bench.report import CURVESUM, Run, row
from bench.timing import Times, command, microbenchmarks

_LABELS = {
    "AddAll": "curvesum, the library",
    "command": "curvesum, the command",
    "sort": "sort | sha256sum",
    "Ristretto255": "libsodium, ristretto255",
    "OpenSslP256": "OpenSSL, P-256",
}
_LEFT, _DECADE, _DECADES, _STEP, _TOP = 180, 120, 4, 28, 40


def _x(nanoseconds: float) -> float:
    return _LEFT + _DECADE * math.log10(nanoseconds / 10)


def _text(x: float, y: float, anchor: str, text: str) -> str:
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def chart(times: Times) -> str:
    """A dot for each time, on a logarithmic axis."""
    bottom, width = _TOP + _STEP * len(times), _LEFT + _DECADE * _DECADES + 40
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 30}" '
        f'width="{width}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        _text(_LEFT, 22, "start", "Nanoseconds for each element (less is better)"),
    ]
    for tick in (10 ** (power + 1) for power in range(_DECADES + 1)):
        parts.append(f'<path d="M{_x(tick):.0f} {_TOP}V{bottom}" stroke="#ddd"/>')
        parts.append(_text(_x(tick), bottom + 18, "middle", f"{tick:,}"))
    for i, (label, time) in enumerate(times.items()):
        y, colour = _TOP + _STEP * i + 14, "#0b62a4" if label.startswith("curvesum") else "#777"
        parts.append(_text(_LEFT - 12, y + 4, "end", label))
        parts.append(f'<circle cx="{_x(time):.0f}" cy="{y}" r="6" fill="{colour}"/>')
        parts.append(_text(_x(time) + 11, y + 4, "start", f"{time:,.0f}"))
    return "\n".join([*parts, "</svg>\n"])


def peers(run: Run) -> None:
    path = run.scratch / "lines"
    write_lines(path)
    times = run.measure_alone(
        microbenchmarks(PROGRAM, "^(AddAll|Ristretto255|OpenSslP256)$"),
        command("command", [CURVESUM, "digest", "--threads=1", path]),
        sort_and_hash(path),
    )
    times |= {name: times[name] / LINES for name in ("command", "sort")}
    labelled = {_LABELS[name]: times[name] for name in sorted(times, key=times.__getitem__)}
    for label, time in labelled.items():
        row(f"{label} ({time:.0f} ns)", time / times["AddAll"], "x AddAll")
    if run.chart:
        run.chart.write_text(chart(labelled))
