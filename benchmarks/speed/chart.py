"""Total time against length of output, as a small SVG."""

from collections.abc import Iterator
from math import log10

Curves = dict[str, dict[int, float]]
"""For each contender, seconds by characters written."""

_PANEL_WIDTH, _HEIGHT = 430, 320
_LEFT, _PLOT_WIDTH, _TOP, _PLOT_HEIGHT = 56, 330, 38, 210
_COLOURS = ("#5865f2", "#d9730d", "#c4314b", "#6b7280", "#0f7b6c")
_SECONDS_TICKS = [digit * 10.0**power for power in range(-3, 4) for digit in (1, 2, 5)]


def line_charts(panels: dict[str, Curves]) -> str:
    """A panel for each title, on shared logarithmic axes. The first curve is drawn boldest."""
    times = [t for curves in panels.values() for curve in curves.values() for t in curve.values()]
    low = max((tick for tick in _SECONDS_TICKS if tick <= min(times)), default=min(times))
    high = min(tick for tick in _SECONDS_TICKS if tick > max(times))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_PANEL_WIDTH * len(panels)}" '
        f'height="{_HEIGHT}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for column, (title, curves) in enumerate(panels.items()):
        parts.append(f'<g transform="translate({_LEFT + column * _PANEL_WIDTH},{_TOP})">')
        parts += [*_panel(title, curves, low, high), "</g>"]
    return "\n".join([*parts, "</svg>\n"])


def _panel(title: str, curves: Curves, low: float, high: float) -> Iterator[str]:
    lengths = sorted({length for curve in curves.values() for length in curve})

    def x(length: int) -> int:
        return round(_PLOT_WIDTH * log10(length / lengths[0]) / log10(lengths[-1] / lengths[0]))

    def y(seconds: float) -> int:
        return round(_PLOT_HEIGHT * log10(high / seconds) / log10(high / low))

    yield f'<text y="-16" font-size="13" font-weight="bold">{title}</text>'
    for tick in _SECONDS_TICKS:
        if low <= tick <= high:
            yield f'<path d="M0 {y(tick)}h{_PLOT_WIDTH}" stroke="#e3e5e8"/>'
            yield _label(-8, y(tick) + 4, f"{tick:g} s", anchor="end")
    for length in lengths:
        yield _label(x(length), _PLOT_HEIGHT + 18, f"{length:,}")
    yield _label(_PLOT_WIDTH // 2, _PLOT_HEIGHT + 36, "Characters written")
    for number, (name, curve) in enumerate(curves.items()):
        style = f'fill="none" stroke="{_COLOURS[number]}" stroke-width="{2 if number else 4}"'
        points = " ".join(f"{x(length)},{y(seconds)}" for length, seconds in curve.items())
        yield f'<polyline points="{points}" {style}/>'
        yield f'<path d="M{88 * number} {_PLOT_HEIGHT + 56}h14" {style}/>'
        yield _label(88 * number + 18, _PLOT_HEIGHT + 60, name, anchor="start")


def _label(x: int, y: int, text: str, *, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'
