"""Builds the zip for Windows, which needs nothing installed. On Windows, from the project's folder:

    py .ci\\windows\\build.py

It sets up what it needs in build/, and writes dist/rating-processor-VERSION-windows.zip. With --here it uses this
Python as it is, which must have the project and its `windows` extra installed.
"""

import shutil
import subprocess
import sys
import venv
from importlib import metadata
from pathlib import Path

RECIPE = Path(__file__).resolve().parent
ROOT = RECIPE.parent.parent
WORK = ROOT / "build" / "windows"


def in_a_fresh_python() -> None:
    """So that nothing else on this computer gets into the zip."""
    venv.create(WORK / "venv", clear=True, with_pip=True)
    python = WORK / "venv" / "Scripts" / "python.exe"
    subprocess.run([python, "-m", "pip", "install", "-q", f"{ROOT}[windows]"], check=True)
    subprocess.run([python, __file__, "--here"], check=True)


def copy_licences(target: Path) -> None:
    """The libraries' terms ask that their notices go with them."""
    target.mkdir()
    shutil.copyfile(next(Path(sys.base_prefix).glob("LICENSE*")), target / "Python.txt")
    for package in metadata.distributions():
        notices = [
            own
            for own in package.files or []
            if "dist-info" in own.parts[0] and "licen" in str(own).lower()
        ]
        if notices:
            text = b"\n\n".join(Path(own.locate()).read_bytes() for own in notices)
            (target / f"{package.name}.txt").write_bytes(text)


def build() -> None:
    from manual import write_manual  # its libraries are only in the Python that builds

    places = ["--distpath", WORK / "dist", "--workpath", WORK / "work"]
    command = [
        sys.executable,
        "-m",
        "PyInstaller",
        "--noconfirm",
        "--clean",
        "--log-level",
        "WARN",
        *places,
    ]
    subprocess.run([*command, RECIPE / "programs.spec"], check=True, cwd=RECIPE)
    folder = WORK / "dist" / "rating-processor"
    write_manual(ROOT, folder)
    copy_licences(folder / "licences")
    (folder / "README.txt").write_text(
        (RECIPE / "README.txt").read_text("utf-8"), "utf-8-sig", newline="\r\n"
    )
    name = ROOT / "dist" / f"rating-processor-{metadata.version('rating-processor')}-windows"
    print(shutil.make_archive(str(name), "zip", folder.parent, folder.name))


if __name__ == "__main__":
    if sys.platform != "win32":
        sys.exit("The zip can only be built by a Windows Python.")
    if "--here" in sys.argv:
        build()
    else:
        in_a_fresh_python()
