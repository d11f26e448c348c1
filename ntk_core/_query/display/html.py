"""Results as HTML: no script, no network, and every piece of user text escaped.

Colours are the page's own text colour and translucent tints, so light and dark themes both work.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Set
from html import escape
from typing import TYPE_CHECKING

from ntk_core._query.display.text import MAX_ROWS, ONLY_HERE, excerpt, journey

if TYPE_CHECKING:
    from ntk_core._data.chunks import Hit
    from ntk_core._query.explanation import ExplainedStep, Explanation
    from ntk_core._query.results import Results

_BLUE, _AMBER, _GREY = "56,132,255", "230,150,30", "128,128,128"
_CELL = f"text-align:left;vertical-align:top;padding:5px 10px;border-top:1px solid rgba({_GREY},.3)"


def results(found: Results) -> str:
    if not found:
        return _page(_steps(found.explanation), _note("No hits"))
    legs = list(journey(found[0]))
    # Read left to right, the ranks tell how a hit moved: legs, fusion, final.
    rows = [
        [
            *(_rank(journey(hit).get(leg)) for leg in legs),
            _final_rank(row + 1, hit),
            _bar(found.relevance[row], hit.score),
            _chunk(hit, 220, found),
        ]
        for row, hit in enumerate(found[:MAX_ROWS])
    ]
    table = _table([*legs, "final" if legs else "rank", "score", "chunk"], rows)
    more = _note(f"and {len(found) - MAX_ROWS} more") if len(found) > MAX_ROWS else ""
    return _page(_steps(found.explanation), table, more)


def side_by_side(columns: Mapping[str, Results], unshared: Set[str]) -> str:
    depth = min(max(map(len, columns.values()), default=0), MAX_ROWS)

    def cell(found: Results, row: int) -> str:
        if row >= len(found):
            return ""
        chunk = _chunk(found[row], 90, found)
        style = f"border-left:3px solid rgb({_AMBER});padding-left:6px"
        return (
            f'<div style="{style}">{chunk}{_note(ONLY_HERE)}</div>'
            if found[row].id in unshared
            else chunk
        )

    rows = [[str(row + 1), *(cell(one, row) for one in columns.values())] for row in range(depth)]
    return _page(_table(["rank", *columns], rows))


def _page(*parts: str) -> str:
    # Both classes keep MathJax from reading "$score ... $id" as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="font-size:13px">{"".join(parts)}</div>'
    )


def _table(heads: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    head = "".join(f'<th style="{_CELL};border-top:0">{escape(name)}</th>' for name in heads)
    cells = ("".join(f'<td style="{_CELL}">{cell}</td>' for cell in row) for row in rows)
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    style = "border-collapse:collapse;table-layout:auto;color:inherit;font-size:inherit"
    return f'<table style="{style}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def _note(text: str) -> str:
    return f'<div style="opacity:.65;font-size:.85em">{escape(text)}</div>'


def _chunk(hit: Hit, length: int, found: Results) -> str:
    computed = {k: v for k, v in (hit.scores or {}).items() if not k.startswith("$")}
    notes = [f"{k} {'null' if v is None else format(v, '.3g')}" for k, v in computed.items()]
    text = _marked(hit.text, length, found.is_match or (lambda word: False))
    return text + _note(" · ".join([excerpt(hit.id, 60), *notes[:6]]))


def _marked(text: str, length: int, is_match: Callable[[str], bool]) -> str:
    """An excerpt that begins shortly before the first word that matched."""
    words = text.split()
    first = next((i for i, word in enumerate(words) if is_match(word)), 0)
    start = max(first - 4, 0) if len(" ".join(words[: first + 1])) > length else 0
    mark = f'<mark style="color:inherit;background:rgba({_AMBER},.35)">'
    shown = excerpt(" ".join(words[start:]), length).split()
    marked = (f"{mark}{escape(w)}</mark>" if is_match(w) else escape(w) for w in shown)
    return ("… " if start else "") + " ".join(marked)


def _rank(rank: float | None) -> str:
    return f'<span style="opacity:.65">{"–" if rank is None else f"{rank:.0f}"}</span>'


def _final_rank(rank: int, hit: Hit) -> str:
    before = next(reversed(journey(hit).values()), None) or rank
    arrow, colour = ("▲", "#2a9d55") if before > rank else ("▼", "#d9534f")
    moved = (
        f'&nbsp;<span style="color:{colour};font-size:.85em">{arrow}{abs(before - rank):.0f}</span>'
    )
    return f'<span style="white-space:nowrap"><b>{rank}</b>{moved * (before != rank)}</span>'


def _bar(relevance: float, score: float) -> str:
    fill = f"width:{relevance:.0%};height:100%;border-radius:3px;background:rgb({_BLUE})"
    track = f"width:80px;height:5px;margin-top:3px;border-radius:3px;background:rgba({_GREY},.25)"
    return f'{score:.4g}<div style="{track}"><div style="{fill}"></div></div>'


def _steps(explanation: Explanation | None) -> str:
    if explanation is None:
        return ""
    steps = explanation.steps
    row = '<span style="opacity:.5">→</span>'.join(map(_step, steps))
    reasons = dict.fromkeys(
        f"{s.stage} runs in your process: {s.why_here}." for s in steps if s.why_here
    )
    summary = _note(" ".join([f"{1000 * sum(explanation.seconds.values()):.0f} ms.", *reasons]))
    return (
        f'<div style="display:flex;flex-wrap:wrap;gap:6px;align-items:center">{row}</div>'
        f'<div style="margin:6px 0 8px">{summary}</div>'
    )


def _step(step: ExplainedStep) -> str:
    tint = _BLUE if step.in_milvus else _AMBER
    colours = f"background:rgba({tint},.15);border:1px solid rgba({tint},.6)"
    content = _note(f"{step.stage} · {step.where}") + escape(step.description.partition("(")[0])
    style = f"padding:3px 8px;border-radius:6px;{colours}"
    return f'<div style="{style}" title="{escape(step.description)}">{content}</div>'
