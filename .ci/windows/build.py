"""Builds the zip for Windows, whose users need to install nothing.

Run it on Windows, from the project's folder:

    py .ci\\windows\\build.py

It sets up what it needs in build/, and writes dist/rating-processor-VERSION-windows.zip. With
--here it uses this Python as it is, which must have the project and its `windows` extra installed.
"""

import shutil
import subprocess
import sys
import venv
from importlib import metadata
from pathlib import Path

SCRIPTS_DIR = Path(__file__).resolve().parent
PROJECT_ROOT = SCRIPTS_DIR.parent.parent
BUILD_DIR = PROJECT_ROOT / "build" / "windows"


def build_in_fresh_environment() -> None:
    """Runs this script in a new virtual environment, so that no other package gets into the zip."""
    venv.create(BUILD_DIR / "venv", clear=True, with_pip=True)
    python = BUILD_DIR / "venv" / "Scripts" / "python.exe"
    subprocess.run([python, "-m", "pip", "install", "-q", f"{PROJECT_ROOT}[windows]"], check=True)
    subprocess.run([python, __file__, "--here"], check=True)


def copy_licences(target: Path) -> None:
    """Copies the notices of Python and the libraries, whose terms ask that these go with them."""
    target.mkdir()
    python_licence = next(Path(sys.base_prefix).glob("LICENSE*"))
    shutil.copyfile(python_licence, target / "Python.txt")
    for package in metadata.distributions():
        notices = [
            file
            for file in package.files or []
            if "dist-info" in file.parts[0] and "licen" in str(file).lower()
        ]
        if notices:
            text = b"\n\n".join(Path(notice.locate()).read_bytes() for notice in notices)
            (target / f"{package.name}.txt").write_bytes(text)


def run_pyinstaller() -> None:
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level", "WARN"]
    path_options = ["--distpath", BUILD_DIR / "dist", "--workpath", BUILD_DIR / "work"]
    spec_file = SCRIPTS_DIR / "programs.spec"
    subprocess.run([*command, *path_options, spec_file], check=True, cwd=SCRIPTS_DIR)


def build() -> None:
    # This is imported here because only the Python that builds has its libraries.
    from manual import write_manual

    run_pyinstaller()
    folder = BUILD_DIR / "dist" / "rating-processor"
    write_manual(PROJECT_ROOT, folder)
    copy_licences(folder / "licences")
    readme = (SCRIPTS_DIR / "README.txt").read_text("utf-8")
    (folder / "README.txt").write_text(readme, "utf-8-sig", newline="\r\n")
    version = metadata.version("rating-processor")
    zip_stem = PROJECT_ROOT / "dist" / f"rating-processor-{version}-windows"
    zip_path = shutil.make_archive(str(zip_stem), "zip", folder.parent, folder.name)
    print(zip_path)


if __name__ == "__main__":
    if sys.platform != "win32":
        sys.exit("The zip can only be built by a Windows Python.")
    if "--here" in sys.argv:
        build()
    else:
        build_in_fresh_environment()
