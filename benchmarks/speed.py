"""ntk beside its peers on Milvus Lite. Writes build/bench/results.md and chart.png."""

import argparse
import os
import platform
import sys
import tempfile
from functools import partial
from pathlib import Path

import folders
import load
import matplotlib.pyplot as plt
import paths
import syncing
from contenders import DOORS, interleaved
from paths import INGEST_TRIES, Bench
from peer_runner import OFFICIAL, PEERS, run_peer
from workload import SIZES, Workload

HERE = Path(__file__).parent
SCENARIOS = paths.SCENARIOS | syncing.SCENARIOS | folders.SCENARIOS | load.SCENARIOS


def our_times(bench: Bench) -> dict:
    rows = {f"ntk, {door}": {} for door in DOORS}
    for size, subject in bench.subjects.items():
        doors, queries = bench.usual.doors(subject), bench.work.queries
        found = {query: [d.id for d in doors["LangChain"](query)] for query in queries[:20]}
        assert all(
            [n.node_id for n in doors["LlamaIndex"](query)] == ids for query, ids in found.items()
        )
        recall = sum(bench.work.recall(size, *pair) for pair in found.items()) / len(found)
        for door, ms in interleaved(doors, queries).items():
            rows[f"ntk, {door}"][str(size)] = {"ms": ms, "recall": recall}
    return rows


def peer_ratios(times: dict):
    def ratios(peer: str, states: list[str]) -> dict[str, float]:
        """The least favourable to ntk: the peer's best exact time, for the closest subject."""
        exact = {
            size: min(
                times[state][size]["ms"] for state in states if times[state][size]["recall"] == 1
            )
            for size in map(str, SIZES)
        }
        return {
            d: min(ms / times[f"ntk, {d}"][size]["ms"] for size, ms in exact.items()) for d in DOORS
        }

    for peer in OFFICIAL:
        states = [name for name in times if name.startswith(peer)]
        early = [name for name in states if name.endswith("after ingest")]
        yield f"{peer}, straight after ingest", "ntk", ratios(peer, early)
        yield f"{peer}, at its best", "ntk", ratios(peer, states)


def ingest_ratios(bench: Bench):
    once = partial(run_peer, OFFICIAL[0], bench.work.count, function="langchain_milvus_ingest")
    theirs = min(once()["seconds"] for _ in range(INGEST_TRIES))
    against = "langchain-milvus's hybrid ingest"
    yield "Ingest", against, {door: bench.ingest_seconds[door] / theirs for door in DOORS}
    yield (
        "Bare pymilvus writing ntk's rows",
        against,
        {DOORS[0]: bench.ingest_seconds["bare"] / theirs},
    )


def table(heads: list[str], rows: list[list[str]]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows)] + [""]


def ratio_row(what: str, against: str, ratios: dict[str, float]) -> list[str]:
    return [what, against, *(f"{ratios[door]:.3g}" if door in ratios else "" for door in DOORS)]


def chart(times: dict, path: Path) -> None:
    names = [name for name in times if "async" not in name and "AUTOINDEX" not in name][::-1]
    figure, panels = plt.subplots(
        1, len(SIZES), figsize=(11, 3.6), sharex=True, sharey=True, layout="constrained"
    )
    for panel, size in zip(panels, map(str, SIZES), strict=True):
        cells = [times[name][size] for name in names]
        colours = ["#2f6fde" if name.startswith("ntk") else "#a3a9b3" for name in names]
        bars = panel.barh(names, [cell["ms"] for cell in cells], color=colours, log=True)
        labels = [
            f"{c['ms']:,.0f}" + ("" if c["recall"] == 1 else f" (recall {c['recall']:.2f})")
            for c in cells
        ]
        panel.bar_label(bars, labels, padding=3, fontsize=9)
        panel.set(title=f"A subject in {size} groups", xlim=(1, 30_000))
        panel.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Filtered search, median ms (log scale; shorter is better)", fontsize=10)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = [*SCENARIOS, "peers"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--chunks", type=int, default=20_000)
    parser.add_argument("--matrix", type=Path, help="a real matrix: lines of user<TAB>permission")
    args = parser.parse_args()

    output, rows, lines = HERE.parent / "build" / "bench", [], []
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Workload(args.chunks), folder, args.matrix)
        if "peers" in args.only:
            times = our_times(bench)
            for peer in PEERS:
                measured = run_peer(peer, args.chunks)
                times |= {f"{peer}, {state}": cells for state, cells in measured.items()}
            cells = [
                [name, *(f"{c['ms']:,.1f} ({c['recall']:.2f})" for c in row.values())]
                for name, row in times.items()
            ]
            lines += table(["Median ms (recall@10)", *(f"{size} groups" for size in SIZES)], cells)
            rows += [ratio_row(*ratios) for ratios in peer_ratios(times)]
            chart(times, output / "chart.png")
            print(*lines, *map(" | ".join, rows), sep="\n", file=sys.stderr)
        for name in (name for name in SCENARIOS if name in args.only):
            for ratios in SCENARIOS[name](bench):
                rows.append(ratio_row(*ratios))
                print(*rows[-1], sep=" | ", file=sys.stderr)
            if name == "ingest" and "peers" in args.only:
                rows += [ratio_row(*ratios) for ratios in ingest_ratios(bench)]
        bench.usual.close()
    lines += table(["Time of", "Against", *DOORS], rows)
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    report = "\n".join([*lines, f"{args.chunks:,} chunks; {machine}.\n"])
    (output / "results.md").write_text(report)
    print(report)


if __name__ == "__main__":
    main()
