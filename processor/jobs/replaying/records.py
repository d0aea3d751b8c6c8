"""Gives records to the months that an earlier release published without."""

from pathlib import Path

from processor.archive.federation.records import (
    format_record_json,
    read_record,
)
from processor.jobs.federation.federation import Federation


def missing_records(federation: Federation) -> dict[Path, bytes]:
    """Returns the record files that months from an earlier release lack, from their reports."""
    folder = federation.folder
    contents_by_path = {}
    for month in folder.published_months():
        path = folder.record_path(month)
        if read_record(path):
            continue
        if record := federation.month_record(month):
            contents_by_path[path] = format_record_json(record)
    return contents_by_path


def write_missing_records(federation: Federation) -> None:
    """Writes the missing records, so that a change which no report could show is noticed too."""
    federation.folder.publish({}, missing_records(federation))
