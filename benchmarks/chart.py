"""A chart of our speed over each peer, with the target marked."""

import matplotlib
from matplotlib.figure import Figure

HELD, MISSED, INK = "#2a6fb0", "#d98b2b", "#222222"
PEERS = ("jsoup", "lxml + rdflib", "lxml + csv", "pandas", "parsel", "extruct")


def draw(results, path):
    verdicts = [verdict for verdict in results["targets"] if verdict["measure"] == "speed"]
    # A panel for each target, since one scale cannot serve both 2 and 15.
    limits = sorted({verdict["limit"] for verdict in verdicts})
    panels = [[verdict for verdict in verdicts if verdict["limit"] == limit] for limit in limits]
    figure = Figure(figsize=(8, 1.6 + 0.3 * len(verdicts)), layout="constrained")
    figure.suptitle("How many times as fast html2rdf is", fontweight="bold")
    figure.supxlabel(f"Whole processes, wall time. {results['hardware']}.", fontsize=9)
    ratios = [len(panel) for panel in panels]
    grid = figure.subplots(len(panels), squeeze=False, height_ratios=ratios)
    for (axes,), panel in zip(grid, panels, strict=True):
        _draw_panel(axes, panel)
    with matplotlib.rc_context({"svg.hashsalt": "html2rdf"}):
        figure.savefig(path, metadata={"Date": None})


def _peer(verdict):
    return next(peer for peer in PEERS if peer in verdict["other"])


def _draw_panel(axes, verdicts):
    verdicts = sorted(verdicts, key=lambda verdict: PEERS.index(_peer(verdict)))
    limit, speeds = verdicts[0]["limit"], [verdict["value"] for verdict in verdicts]
    bars = axes.barh(
        [f"{verdict['ours']}, against {_peer(verdict)}" for verdict in verdicts],
        speeds,
        height=0.65,
        color=[HELD if verdict["holds"] else MISSED for verdict in verdicts],
    )
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    axes.bar_label(bars, fmt="%.1f×", padding=4, fontsize=9, bbox=backing)
    axes.axvline(limit, color=INK, linestyle="--", linewidth=1)
    axes.set_xticks([limit], [f"target: {limit}×"])
    axes.set_xlim(0, max(limit, *speeds) * 1.12)
    axes.set_ylim(len(verdicts) - 0.4, -0.6)
    axes.tick_params(length=0, labelsize=9)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
