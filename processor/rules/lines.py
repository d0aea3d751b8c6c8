"""Finds the line of a TOML file on which a key stands, since the parser does not say."""

import re

# This matches a header such as `[floor]` or `[[k.steps]]`, and captures its name.
_HEADER = re.compile(r"\s*\[\[?\s*([\w.\"'-]+)\s*\]\]?\s*$")


def find_line_number(path: tuple[str | int, ...], text: str) -> int:
    """Returns the line of the key, or else of the nearest thing that holds it, counting from 1.

    A full path is a section, the index of a block, a key, the index of a step and the step's key.
    It may stop after any of them.
    """
    lines = [line.partition("#")[0] for line in text.splitlines()]
    headers_by_line = _find_headers(lines)
    section, *path_in_section = path
    block_starts = [line for line, header in headers_by_line.items() if header == section]
    if not block_starts:
        return _find_key(str(section), lines, range(len(lines))) + 1

    block_index, *path_in_block = path_in_section or [0]
    start = block_starts[min(int(block_index), len(block_starts) - 1)]
    if not path_in_block:
        return start + 1

    # A header such as `[[k.steps]]` is part of the block, and any other ends it.
    later_blocks = (
        line
        for line, header in headers_by_line.items()
        if line > start and not header.startswith(f"{section}.")
    )
    end = next(later_blocks, len(lines))
    key, *path_in_steps = path_in_block
    key_line = _find_key(str(key), lines, range(start, end))
    if not path_in_steps:
        return key_line + 1

    step_headers = [line for line in headers_by_line if start < line < end]
    return _find_step(path_in_steps, lines, range(key_line, end), step_headers) + 1


def _find_headers(lines: list[str]) -> dict[int, str]:
    """Returns the name in each header, by the index of its line."""
    headers_by_line = {}
    for index, line in enumerate(lines):
        if match := _HEADER.match(line):
            headers_by_line[index] = match[1].strip("\"'")
    return headers_by_line


def _find_step(
    path: list[str | int], lines: list[str], span: range, step_headers: list[int]
) -> int:
    """Returns the index of the line of a step of a K table, or of one of the step's keys.

    Either each step has a header, or the steps are inline tables, and each `{` in `span` opens one.
    """
    step_index, *path_in_step = path
    step_lines = step_headers or [line for line in span for _ in range(lines[line].count("{"))]
    is_step_found = int(step_index) < len(step_lines)
    step_line = step_lines[int(step_index)] if is_step_found else span.start
    if not step_headers or not path_in_step:
        return step_line
    step_end = next((line for line in step_headers if line > step_line), span.stop)
    return _find_key(str(path_in_step[0]), lines, range(step_line, step_end))


def _find_key(key: str, lines: list[str], span: range) -> int:
    """Returns the index of the first line in `span` that sets the key, or else the span's start."""
    # The key may be in quotes, and may be the first part of a dotted key.
    assignment = re.compile(rf"\s*[\"']?{re.escape(key)}[\"']?\s*[=.]")
    return next((line for line in span if assignment.match(lines[line])), span.start)
