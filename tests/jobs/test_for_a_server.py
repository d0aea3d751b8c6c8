"""Jobs as a server would call them: on uploads, from several threads, and in silence."""

import gc
import io
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from processor.jobs.month import rate_month
from processor.model.options import ListArgument, Options, Upload
from tests.support import club, layouts

FILES = {
    "a.xlsx": layouts.chess_results(club.swiss_event(), club.PLAYERS),
    "a.csv": layouts.game_list(club.swiss_event(), club.PLAYERS),
    "a.trf": layouts.trf(club.swiss_event(), club.PLAYERS),
}


def ratings_from(name, content, progress=lambda step: None):
    listed = Upload("list.csv", club.rating_list().to_csv(index=False).encode())
    report = rate_month(
        Options(events=[Upload(name, content)], lists=[ListArgument(listed)], progress=progress)
    )
    return dict(zip(report.tables.new_list.id, report.tables.new_list.rating, strict=True))


@pytest.mark.parametrize("name", FILES)
def test_a_member_of_an_archive_is_read_without_the_disk(name):
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        archive.write(layouts.save_file(Path(name), FILES[name]))
        Path(name).unlink()
        assert ratings_from(name, archive.read(name)) == club.reference_ratings(club.swiss_event())


def test_threads_share_nothing_and_nothing_is_printed(capfd):
    uploads = [
        (name, layouts.save_file(Path(name), content).read_bytes())
        for name, content in FILES.items()
    ] * 3
    collecting = []
    with ThreadPoolExecutor(len(uploads)) as pool:
        found = list(
            pool.map(
                lambda own: ratings_from(*own, lambda _: collecting.append(gc.isenabled())), uploads
            )
        )
    assert found == [club.reference_ratings(club.swiss_event())] * len(uploads)
    assert (set(collecting), tuple(capfd.readouterr())) == ({True}, ("", ""))
