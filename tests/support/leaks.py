"""Searches the bytes of the public files, sharing nothing with the program's own search."""

import zipfile
from pathlib import Path


def read_all_files(folder):
    """Returns the bytes of every file by its path, with each workbook unpacked into its parts."""
    contents_by_path = {}
    for path in Path(folder).rglob("*"):
        if not path.is_file():
            continue
        if path.suffix != ".xlsx":
            contents_by_path[str(path)] = path.read_bytes()
            continue
        contents_by_path[str(path)] = b""
        with zipfile.ZipFile(path) as workbook:
            for part in workbook.namelist():
                # Namespaces and the theme have years and long numbers of their own.
                if "theme" not in part:
                    contents_by_path[f"{path}/{part}"] = workbook.read(part)
    return contents_by_path


def find_leaks(secrets, folder="club/public", least_files=10):
    """Returns, sorted, the secrets that are in any file's name or bytes, whatever their case."""
    contents_by_path = read_all_files(folder)
    assert len(contents_by_path) >= least_files
    leaks = set()
    for path, content in contents_by_path.items():
        for text in (path.lower(), content.decode("utf-8", "replace").lower()):
            leaks.update(secret for secret in secrets if secret.lower() in text)
    return sorted(leaks)
