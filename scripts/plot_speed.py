"""Draw docs/speed.svg from the first table of docs/performance.md."""

import math
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
COLOURS = {"gpusssp": "#2a7f3f", "MLMQ": "#7d8fa3", "ADDS": "#c2c9d1", "cuGraph": "#c9a66b"}
LEFT, BAR, GROUP, PIXELS_PER_DECADE, SHORTEST_MS = 70, 14, 68, 140, 0.5
TITLE = "Milliseconds per solve on an H100, without upload and preparation; logarithmic scale"


def read_table() -> list[dict[str, str]]:
    blocks = (DOCS / "performance.md").read_text().split("\n\n")
    lines = next(block for block in blocks if block.startswith("|")).splitlines()
    header, _, *rows = ([cell.strip(" `") for cell in line.strip("|").split("|")] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


def text(x: float, y: float, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}">{words}</text>'


def bar(y: int, solver: str, cell: str) -> str:
    ms = SHORTEST_MS if cell == "stalls" else float(cell.replace(",", ""))
    width = PIXELS_PER_DECADE * math.log10(ms / SHORTEST_MS)
    shape = f'x="{LEFT}" y="{y}" width="{width:.0f}" height="{BAR - 2}" fill="{COLOURS[solver]}"'
    return f"<rect {shape}/>" + text(LEFT + width + 5, y + BAR - 4, f"{solver} {cell}")


def main() -> None:
    rows = read_table()
    size = f'width="760" height="{40 + GROUP * len(rows)}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">',
        f'<rect {size} fill="white"/>',
        text(LEFT, 22, TITLE),
    ]
    for index, row in enumerate(rows):
        top = 38 + GROUP * index
        parts.append(text(14, top + 31, row["Graph"]))
        parts += [bar(top + BAR * i, solver, row[solver]) for i, solver in enumerate(COLOURS)]
    (DOCS / "speed.svg").write_text("\n".join([*parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
