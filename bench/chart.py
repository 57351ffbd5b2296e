"""Draws the ratios to the fastest peer as an SVG bar chart."""

from typing import NamedTuple

WIDTH, LEFT, RIGHT, TOP, ROW = 720, 150, 170, 56, 26
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #1f2328 } .quiet { fill: #59636e }
.page { fill: #fff } .bar { fill: #0072b2 } line { stroke: #d55e00; stroke-width: 2 }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .quiet { fill: #9198a1 } .page { fill: #0d1117 } .bar { fill: #56b4e9 }
}"""


class Bar(NamedTuple):
    name: str
    ratio: float
    peer: str


def draw(bars: list[Bar]) -> str:
    unit, height = (WIDTH - LEFT - RIGHT) / max(bar.ratio for bar in bars), TOP + ROW * len(bars) + 12
    level = f"{LEFT + unit:.1f}"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" role="img">',
        f'<style>{STYLE}</style><rect class="page" width="100%" height="100%"/>',
        '<text x="12" y="22" font-weight="600">Speed of percept over that of the fastest peer</text>',
    ]
    for i, bar in enumerate(bars):
        y, end = TOP + ROW * i, LEFT + unit * max(bar.ratio, 1) + 8
        parts += [
            f'<text x="{LEFT - 10}" y="{y + 14}" text-anchor="end">{bar.name}</text>',
            f'<rect class="bar" x="{LEFT}" y="{y}" width="{unit * bar.ratio:.1f}" height="18" rx="2"/>',
            f'<text x="{end:.1f}" y="{y + 14}">{bar.ratio:.1f}× <tspan class="quiet">{bar.peer}</tspan></text>',
        ]
    parts += [
        f'<line x1="{level}" x2="{level}" y1="{TOP - 6}" y2="{height - 12}"/>',
        f'<text class="quiet" x="{level}" y="{TOP - 12}" text-anchor="middle">the peer</text></svg>\n',
    ]
    return "\n".join(parts)
