"""Draws docs/models.svg from the table of models in docs/performance.md."""

import math
import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
ROW = re.compile(r"^\| (\w+) \| \d+ \| \d+ \| ([\d.]+) \| \d+% of \w+ \|$", re.MULTILINE)

# Distances in pixels. The axis is logarithmic.
WIDTH, TOP, LINE, EVEN, DOUBLING = 640, 50, 15, 330, 130


def position(ratio: float) -> float:
    return round(EVEN + DOUBLING * math.log2(ratio), 1)


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'


def main() -> None:
    rows = ROW.findall((DOCS / "performance.md").read_text(encoding="utf-8"))
    ratios = sorted(((float(ratio), name) for name, ratio in rows), reverse=True)
    bottom = TOP + LINE * len(ratios)
    style = f'width="{WIDTH}" height="{bottom + 10}" font-family="sans-serif" font-size="12"'
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {style}>',
        '<rect width="100%" height="100%" fill="white"/>',
        text(EVEN, 18, "middle", "How many times faster gyre on Vulkan is than XLA on CUDA"),
    ]
    for tick in (0.5, 1, 2, 4):
        shapes.append(text(position(tick), TOP - 8, "middle", str(tick)))
        shapes.append(f'<path d="M{position(tick)} {TOP - 4}V{bottom}" stroke="#ccc"/>')
    for number, (ratio, name) in enumerate(ratios):
        y, colour = TOP + LINE * number + 7, "#2a7ab0" if ratio >= 1 else "#d9822b"
        shapes.append(text(120, y + 4, "end", name))
        shapes.append(
            f'<path d="M{EVEN} {y}H{position(ratio)}" stroke="{colour}" stroke-width="11"/>'
        )
    (DOCS / "models.svg").write_text("\n".join([*shapes, "</svg>\n"]), encoding="utf-8")


if __name__ == "__main__":
    main()
