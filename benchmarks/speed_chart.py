"""Bar charts side by side, as a small SVG."""

_PANEL_WIDTH, _LABEL_WIDTH, _LONGEST_BAR, _ROW_HEIGHT = 290, 85, 150, 24


def bar_charts(panels: dict[str, dict[str, float]], *, highlight: str) -> str:
    """A panel for each title, with a labelled bar for each of its figures."""
    width = _PANEL_WIDTH * len(panels)
    height = 46 + _ROW_HEIGHT * max(map(len, panels.values()))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for column, (title, figures) in enumerate(panels.items()):
        left = 12 + column * _PANEL_WIDTH
        parts.append(f'<text x="{left}" y="22" font-weight="bold">{title}</text>')
        for row, (name, figure) in enumerate(figures.items()):
            x, y = left + _LABEL_WIDTH, 36 + row * _ROW_HEIGHT
            bar = max(1, round(_LONGEST_BAR * figure / max(figures.values())))
            colour = "#5865f2" if name == highlight else "#b5bac1"
            parts.append(
                f'<text x="{left}" y="{y + 13}">{name}</text>'
                f'<rect x="{x}" y="{y}" width="{bar}" height="17" fill="{colour}"/>'
                f'<text x="{x + bar + 5}" y="{y + 13}">{rounded(figure)}</text>'
            )
    return "\n".join([*parts, "</svg>\n"])


def rounded(figure: float) -> str:
    """Two or three significant digits, which is all that a timing has."""
    decimals = 0 if figure >= 30 else 1 if figure >= 3 else 2 if figure >= 0.1 else 3
    return f"{figure:,.{decimals}f}"
