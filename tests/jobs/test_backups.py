"""A backup opens as the same federation, and any other zip is refused and leaves nothing."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from processor.jobs.backup.unpacking import restore_backup
from processor.model.problems import Refusal
from processor.resources import load_config
from tests.support.running import REPO_ROOT, run_cli, write_file

SETTINGS = {"club/federation.toml": 'name = "Moda"'}


def contents_of(folder):
    paths = Path(folder).rglob("*")
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in paths}


def zip_of(contents_by_name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents_by_name.items():
            archive.writestr(name, content)
    return file.getvalue()


def restore(content):
    return restore_backup(io.BytesIO(content), "yedek.zip", Path("place"))


def refusal_code(content):
    with pytest.raises(Refusal) as refusal:
        restore(content)
    assert list(Path().rglob("*")) in ([], [Path("place")])
    return refusal.value.problems[0].code


def test_a_restored_federation_is_the_same_and_overwrites_nothing():
    shutil.copytree(REPO_ROOT / "tests/stored/folder-3", "Şişli")
    run_cli("publish", "Şişli")
    Path("Şişli/2026-03").mkdir()
    write_file("Şişli/import/.plan", "half done")
    write_file("Şişli/kept/removed/2026-01/1/.answers.csv", "decision")
    shutil.rmtree("Şişli/.cache")
    original = contents_of("Şişli")
    for name in (".cache/index", "~$list.xlsx", "reports/.ratings-2026-03.xlsx.partial"):
        write_file(f"Şişli/{name}", "disposable")

    assert "private" in run_cli("backup", "Şişli", "-o", "copy.zip").stdout
    assert run_cli("restore", "copy.zip").exit_code == 0
    assert contents_of("Şişli (2)") == original
    status = json.loads(run_cli("status", "Şişli (2)", "--json").stdout)
    assert (status["open"], status["changed"]) == (["2026-03"], [])

    Path("Şişli (2)/2026-03").rmdir()
    shutil.rmtree("Şişli (2)/import")
    shutil.rmtree("Şişli (2)/public")
    assert run_cli("publish", "Şişli (2)").exit_code == 0
    assert contents_of("Şişli (2)/public/site") == contents_of("Şişli/public/site")
    assert "[backup-in-folder]" in run_cli("backup", "Şişli", "-o", "Şişli/copy.zip").stderr


def test_windows_writes_turkish_names_in_its_dos_code_page():
    content = zip_of({"AAAAA/federation.toml": "", "AAAAA/2026-01/BBBBB.csv": "games"})
    for stand_in, name in ((b"AAAAA", "Şişli"), (b"BBBBB", "Çağrı")):
        content = content.replace(stand_in, name.encode("cp857"))
    assert restore(content) == Path("place/Şişli")
    assert Path("place/Şişli/2026-01/Çağrı.csv").read_bytes() == b"games"


@pytest.mark.parametrize(
    ("names", "folder", "file"),
    [
        (["federation.toml", "2026-01/a.csv"], "yedek", "2026-01/a.csv"),
        (["a\\club\\federation.toml", "a\\club\\2026-01\\a.csv"], "club", "2026-01/a.csv"),
        (["club/list.csv", "club/2026-01/a.csv", "__MACOSX/club/._a"], "club", "list.csv"),
    ],
)
def test_the_folder_is_found_in_any_wrapping(names, folder, file):
    assert restore(zip_of(dict.fromkeys(names, ""))) == Path("place", folder)
    assert Path("place", folder, file).is_file()


@pytest.mark.parametrize(
    "name",
    ["../a", "club/../../a", "/a", "C:/a", "club/C:a", "club\\..\\a", "club/NUL", "club/.. /a"],
)
def test_a_path_that_leaves_the_folder_is_refused(name):
    assert refusal_code(zip_of(SETTINGS | {name: "x"})) == "backup-bad-path"


@pytest.mark.parametrize(
    ("contents", "code"),
    [
        ({}, "not-a-backup"),
        ({"open/index.html": "", "blitz/index.html": ""}, "not-a-backup"),
        ({"2026-01/games.csv": ""}, "not-a-backup"),
        (SETTINGS | {"other/federation.toml": ""}, "not-a-backup"),
        (SETTINGS | {"club/a": "", "club/a/b": ""}, "backup-bad-path"),
        (SETTINGS | {"club/./federation.toml": ""}, "backup-bad-path"),
        (SETTINGS | {"club/zeros": bytes(30_000_000)}, "backup-packed-oddly"),
        ({"federation.toml": "format = 99"}, "newer-format"),
    ],
)
def test_other_zips_are_refused(contents, code):
    assert refusal_code(zip_of(contents)) == code


def test_a_broken_zip_is_refused():
    content = zip_of(SETTINGS | {"club/games.csv": "1-0" * 1000})
    assert refusal_code(content[:-30]) == "not-a-backup"
    data_start = content.index(b"club/games.csv") + len("club/games.csv")
    damaged = content[:data_start] + b"\xff\xff" + content[data_start + 2 :]
    assert refusal_code(damaged) == "backup-damaged"


def test_no_backup_past_the_limit_is_opened_or_written(monkeypatch):
    monkeypatch.setitem(load_config("settings.toml")["limits"], "backup_files", 1)
    assert refusal_code(zip_of(SETTINGS | {"club/a": ""})) == "backup-too-large"
    run_cli("init", "club")
    write_file("club/2026-01/games.csv", "")
    assert "[backup-too-large]" in run_cli("backup", "club", "-o", "copy.zip").stderr
    assert not Path("copy.zip").exists()
