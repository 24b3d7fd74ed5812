"""Draws cost against players."""

import math

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 640, 320, 56, 530, 44, 272
COLOURS = ["#0072b2", "#d55e00"]


def plot(players: list[int], series: dict[str, list[float]]) -> str:
    top = math.ceil(max(max(values) for values in series.values()) / 4) * 4

    def x(count: int) -> float:
        share = math.log(count / players[0]) / math.log(players[-1] / players[0])
        return round(LEFT + share * (RIGHT - LEFT), 1)

    def y(cost: float) -> float:
        return round(BOTTOM - cost / top * (BOTTOM - TOP), 1)

    def text(at_x: float, at_y: float, anchor: str, words: str, colour: str = "#333") -> str:
        return f'<text x="{at_x}" y="{at_y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(LEFT - 24, 22, "start", "Server CPU for each player and tick, in microseconds"),
        text((LEFT + RIGHT) / 2, HEIGHT - 8, "middle", "players, 16 to a match, at 10 Hz"),
    ]
    for cost in range(0, top + 1, top // 4):
        parts.append(f'<path d="M{LEFT} {y(cost)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(text(LEFT - 10, y(cost) + 4, "end", str(cost)))
    parts += [text(x(count), BOTTOM + 20, "middle", f"{count:,}") for count in players]
    lowest = min(values[-1] for values in series.values())
    for colour, (name, values) in zip(COLOURS, series.items()):
        points = [(x(count), y(cost)) for count, cost in zip(players, values)]
        path = " ".join(f"{px},{py}" for px, py in points)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{px}" cy="{py}" r="3.5" fill="{colour}"/>' for px, py in points]
        nudge = 12 if values[-1] == lowest else -3
        parts.append(text(RIGHT + 10, points[-1][1] + nudge, "start", name, colour))
    return "\n".join([*parts, "</svg>\n"])
