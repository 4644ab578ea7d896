"""Draws the instruction counts as an SVG bar chart."""

from counts import Count

WIDTH = 720
MARGIN = 16
LONGEST_BAR = 560
BAR = 16
GROUP = 68


def draw(counts: list[Count]) -> str:
    height = GROUP * len(counts) + 44
    scale = LONGEST_BAR / max(max(count.tint, count.ours) for count in counts)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        ' font-family="sans-serif" font-size="13" fill="#1f2328">',
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
        f'<text x="{MARGIN}" y="24" font-weight="bold">'
        "Machine instructions on the public shaders (fewer is better)</text>",
    ]
    for at, count in enumerate(counts):
        top = 52 + at * GROUP
        title = count.title.replace("`", "")
        parts.append(f'<text x="{MARGIN}" y="{top}">{title}</text>')
        bars = [("Tint", count.tint, "#8c959f"), ("loopguard", count.ours, "#0969da")]
        for row, (name, millions, colour) in enumerate(bars):
            y, length = top + 6 + row * (BAR + 2), millions * scale
            parts += [
                f'<rect x="{MARGIN}" y="{y}" width="{length:.1f}" height="{BAR}" fill="{colour}"/>',
                f'<text x="{MARGIN + length + 6:.1f}" y="{y + 13}">{name} {millions:,.0f} M</text>',
            ]
    return "\n".join([*parts, "</svg>\n"])
