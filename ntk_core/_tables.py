"""A small table, for a terminal and for a notebook."""

from collections.abc import Sequence
from html import escape

_MOST_ROWS = 200


def as_text(title: str, rows: Sequence[Sequence[str]]) -> str:
    """The first row is the heading."""
    cells = [[cell if cell.isprintable() else repr(cell) for cell in row] for row in _cut(rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    return "\n".join([title, *lines])


def as_html(title: str, rows: Sequence[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        each = (f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{''.join(each)}</tr>"

    heading, *body = _cut(rows)
    content = row(heading, "th") + "".join(row(cells, "td") for cells in body)
    caption = f'<caption style="text-align:left">{escape(title)}</caption>'
    return f'<table class="tex2jax_ignore mathjax_ignore">{caption}{content}</table>'


def _cut(rows: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    more = [f"and {len(rows) - _MOST_ROWS:,} more", *[""] * (len(rows[0]) - 1)]
    return [*rows[:_MOST_ROWS], more] if len(rows) > _MOST_ROWS else list(rows)
