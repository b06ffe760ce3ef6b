"""A tree in words and as a figure, with the names of its columns, categories and classes."""

from collections.abc import Iterator
from datetime import timedelta
from io import BytesIO
from numbers import Integral
from textwrap import fill
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .cells import Kind
from .tables import Columns
from .tree import Tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_DRAWN_CATEGORIES = 6
LINE_WIDTH, LEAF_WIDTH = 26, 14  # characters in a box


class Branch(NamedTuple):
    """One side of a split."""

    depth: int
    condition: str
    node: int  # where it leads: a split, or ~leaf


def as_text(tree: Tree, columns: Columns, classes: np.ndarray) -> str:
    lines = []
    for depth, condition, node in _branches(tree, columns):
        answer = f": {_label(tree, classes, node)}" if node < 0 else ""
        lines.append("|   " * (depth - 1) + condition + answer)
    return "\n".join(lines[1:] or lines)


def as_figure(tree: Tree, columns: Columns, classes: np.ndarray, max_depth: int | None) -> "Figure":
    """The tree from left to right, with a line of the figure for each leaf."""
    from matplotlib.figure import Figure  # slow to import

    class TreeFigure(Figure):
        def _repr_png_(self) -> bytes:  # a notebook shows it even if pyplot was never used
            self.savefig(picture := BytesIO(), format="png")
            return picture.getvalue()

    max_depth = tree.n_leaves if max_depth is None else max_depth
    if not isinstance(max_depth, Integral) or max_depth < 0:
        raise ValueError(f"max_depth must be None or a whole number, at least 0. Got {max_depth!r}.")
    branches = [branch for branch in _branches(tree, columns, MOST_DRAWN_CATEGORIES) if branch.depth <= max_depth]
    texts = [fill(branch.condition, LINE_WIDTH) for branch in branches]
    labels = {b.node: fill(_label(tree, classes, b.node), LEAF_WIDTH) for b in branches if b.node < 0}
    ends = [branch.node < 0 or branch.depth == max_depth for branch in branches]
    n_levels = max(branch.depth for branch in branches)
    line = 0.25 + 0.16 * max(text.count("\n") + 1 for text in [*texts, *labels.values()])
    figure = TreeFigure(figsize=(2.3 * (n_levels + 1.5), line * sum(ends)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.3, n_levels + 1.2), ylim=(sum(ends) - 0.5, -0.5))
    axes.set_axis_off()

    def write(x: float, y: float, text: str, color: Any) -> None:
        box = {"boxstyle": "round", "facecolor": color, "edgecolor": "#777777"}
        axes.text(x, y, text, ha="center", va="center", fontsize=9, bbox=box, parse_math=False, usetex=False)

    heights: dict[int, float] = {}
    n_leaves, next_line = _leaves_under(tree), sum(ends)
    for (depth, _, node), text, is_end in reversed(list(zip(branches, texts, ends, strict=True))):
        if is_end:
            heights[node] = next_line = next_line - 1
            answer = labels[node] if node < 0 else fill(f"{n_leaves[node]} more leaves", LEAF_WIDTH)
            axes.plot([depth, depth + 0.85], [next_line] * 2, color="#777777", linewidth=1)
            color = f"C{tree.labels[~node]}" if node < 0 else "white"
            write(depth + 0.85, next_line, answer, _pale(color))
        else:
            above, below = (heights[child] for child in tree.children[node])
            heights[node] = (above + below) / 2
            xs = [depth + 1, depth + 0.5, depth + 0.5, depth + 1, np.nan, depth, depth + 0.5]
            axes.plot(xs, [above, above, below, below, np.nan, *[heights[node]] * 2], color="#777777", linewidth=1)
        write(depth, heights[node], text, "white")
    return figure


def _pale(color: Any) -> np.ndarray:
    from matplotlib.colors import to_rgb

    return 0.7 + 0.3 * np.array(to_rgb(color))


def _branches(tree: Tree, columns: Columns, most_categories: int | None = None) -> Iterator[Branch]:
    """The root and then every branch, each before those below it."""
    # With each branch go the categories that can still reach it, and the features at which NaN can't.
    waiting: list[tuple[Branch, dict[int, range], frozenset[int]]] = [
        (Branch(0, "all rows", 0 if tree.n_leaves > 1 else ~0), {}, frozenset())
    ]
    while waiting:
        branch, reaching, present = waiting.pop()
        yield branch
        if (split := branch.node) < 0:
            continue
        j, threshold = int(tree.features[split]), float(tree.thresholds[split])
        name = _printable(columns.names[j]) if columns.names else f"x[{j}]"
        for side in (1, 0):
            gets_missing, narrowed = tree.missing_go_left[split] != side and j not in present, reaching
            if threshold == np.inf:
                condition, gets_missing = f"{name} is {'missing' if side else 'not missing'}", False
            elif j in columns.categories:
                codes = reaching.get(j, range(len(columns.categories[j])))
                codes = range(int(threshold) + 1, codes.stop) if side else range(codes.start, int(threshold) + 1)
                narrowed = reaching | {j: codes}
                condition = f"{name} in {_listed([columns.categories[j][code] for code in codes], most_categories)}"
            else:
                condition = f"{name} {'>' if side else '<='} {_written(threshold, columns.kinds.get(j))}"
            child = Branch(
                branch.depth + 1, condition + " or missing" * bool(gets_missing), int(tree.children[split, side])
            )
            waiting.append((child, narrowed, present if gets_missing else present | {j}))


def _leaves_under(tree: Tree) -> np.ndarray:
    counts = np.zeros(tree.n_leaves - 1, int)
    for split in reversed(range(len(counts))):
        counts[split] = sum(1 if child < 0 else counts[child] for child in tree.children[split])
    return counts


def _label(tree: Tree, classes: np.ndarray, node: int) -> str:
    return _printable(str(classes[tree.labels[~node]]))


def _printable(text: str) -> str:
    return text if text.isprintable() and text.strip() else repr(text)


def _listed(categories: list[str], most: int | None) -> str:
    shown = [repr(name) if "," in name else _printable(name) for name in sorted(categories)[:most]]
    rest = len(categories) - len(shown)
    return "{" + ", ".join(shown) + f" and {rest} more" * bool(rest) + "}"


def _written(threshold: float, kind: Kind | None) -> str:
    if kind == Kind.DATE:
        return str(np.datetime_as_string(np.datetime64(round(threshold * 1e6), "us"), "auto")).replace("T", " ")
    if kind == Kind.DURATION:
        return "-" * (threshold < 0) + str(timedelta(seconds=abs(threshold)))
    return f"{threshold:.12g}"
