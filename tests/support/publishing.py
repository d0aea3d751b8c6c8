"""Short ways to publish the folder `club`, and to change its settings."""

from pathlib import Path

from tests.support.running import run_cli, write_file


def publish(*options, exit_code=0):
    result = run_cli("publish", "club", *options)
    assert result.exit_code == exit_code, result.output
    return result


def change_setting(key, value):
    path = Path("club/federation.toml")
    lines = path.read_text(encoding="utf-8").splitlines()
    other_lines = [line for line in lines if not line.startswith(f"{key} ")]
    write_file(path, "\n".join([*other_lines, f'{key} = "{value}"']))
