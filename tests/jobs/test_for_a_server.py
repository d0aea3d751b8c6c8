"""The jobs work as a server would call them: on uploads, from several threads, and in silence."""

import gc
import io
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from processor.jobs.month import rate_month
from processor.model.options import ListArgument, Options, Upload, no_progress
from tests.support import club, layouts

CONTENTS_BY_FILE_NAME = {
    "a.xlsx": layouts.chess_results(club.swiss_event(), club.PLAYERS),
    "a.csv": layouts.game_list(club.swiss_event(), club.PLAYERS),
    "a.trf": layouts.trf(club.swiss_event(), club.PLAYERS),
}


def rate_upload(name, content, progress=no_progress):
    """Rates an uploaded event against the club's list, and returns the new ratings by ID."""
    list_upload = Upload("list.csv", club.rating_list().to_csv(index=False).encode())
    options = Options(
        events=[Upload(name, content)], lists=[ListArgument(list_upload)], progress=progress
    )
    new_list = rate_month(options).tables.new_list
    return dict(zip(new_list.id, new_list.rating, strict=True))


@pytest.mark.parametrize("name", CONTENTS_BY_FILE_NAME)
def test_a_member_of_an_archive_is_read_without_the_disk(name):
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        archive.write(layouts.save_file(Path(name), CONTENTS_BY_FILE_NAME[name]))
        Path(name).unlink()
        assert rate_upload(name, archive.read(name)) == club.reference_ratings(club.swiss_event())


def test_threads_share_nothing_and_nothing_is_printed(capfd):
    for name, content in CONTENTS_BY_FILE_NAME.items():
        layouts.save_file(Path(name), content)
    uploads = [(name, Path(name).read_bytes()) for name in CONTENTS_BY_FILE_NAME] * 3
    collector_states = set()

    def note_collector_state(step):
        collector_states.add(gc.isenabled())

    with ThreadPoolExecutor(len(uploads)) as pool:
        futures = [
            pool.submit(rate_upload, name, content, note_collector_state)
            for name, content in uploads
        ]
    for future in futures:
        assert future.result() == club.reference_ratings(club.swiss_event())
    # The garbage collector is shared by the whole process, so no job may switch it off.
    assert collector_states == {True}
    output = capfd.readouterr()
    assert output.out == ""
    assert output.err == ""
