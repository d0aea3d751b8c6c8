"""On which line of a TOML file a key stands. The parser does not say."""

import re

_HEADER = re.compile(r"\s*\[\[?\s*([\w.\"'-]+)\s*\]\]?\s*$")


def find_line_number(path: tuple[str | int, ...], text: str) -> int:
    """Of the key, or else of the nearest thing that holds it; from 1."""
    lines = [line.partition("#")[0] for line in text.splitlines()]
    headers = [
        (at, found[1].strip("\"'"))
        for at, line in enumerate(lines)
        if (found := _HEADER.match(line))
    ]
    name, *inner = path
    blocks = [at for at, header in headers if header == name]
    if not blocks:
        return _key_line(str(name), lines, range(len(lines)), 0) + 1
    start = blocks[min(int(inner[0]), len(blocks) - 1)] if inner else blocks[0]
    end = next(
        (at for at, header in headers if at > start and not header.startswith(f"{name}.")),
        len(lines),
    )
    line = _key_line(str(inner[1]), lines, range(start, end), start) if inner[1:] else start
    if inner[2:]:
        headed = [at for at, _ in headers if start < at < end]
        steps = headed or [at for at in range(line, end) for _ in range(lines[at].count("{"))]
        line = steps[int(inner[2])] if int(inner[2]) < len(steps) else line
        if headed and inner[3:]:
            line = _key_line(
                str(inner[3]),
                lines,
                range(line, next((at for at in headed if at > line), end)),
                line,
            )
    return line + 1


def _key_line(key: str, lines: list[str], among: range, otherwise: int) -> int:
    return next(
        (at for at in among if re.match(rf"\s*[\"']?{re.escape(key)}[\"']?\s*[=.]", lines[at])),
        otherwise,
    )
