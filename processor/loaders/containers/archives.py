"""Zips and mails, opened in memory. Nothing is written, so no member's name can lead anywhere."""

import email
import email.policy
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from email.message import Message
from pathlib import PurePosixPath
from typing import NamedTuple

import webencodings

from processor.loaders.containers.decoding import detect_encoding
from processor.loaders.containers.discovery import has_hidden_name, printable_name
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import MEGABYTE, SNIFF_BYTES, Source
from processor.loaders.containers.workbook_scan import (
    check_compression_method,
    check_compression_ratio,
)
from processor.loaders.context import ReaderContext
from processor.model.locations import Location
from processor.model.problems import Refusal, refusal
from processor.resources import setting

_UNICODE_NAME = 0x800
_BODY = "message"
# What mail programs attach unasked: signatures, visiting cards and invitations.
_TRIMMINGS = re.compile(r".*signature|text/(x-)?vcard|text/calendar|application/pgp-keys")
_TRIMMING_FILES = (".p7s", ".vcf", ".ics", "signature.asc")
_LONGEST_NAME = 200


class _Member(NamedTuple):
    name: str  # "" if it stands for the whole file
    content: bytes
    incidental: bool = False


def unpack_archive(
    archive: Document, is_archive: Callable[[Document], bool], context: ReaderContext
) -> list[Source]:
    """Every file in it, however deep, as `events.zip/round 1.pgn`. Past a limit, the whole is refused."""
    return list(_Unpacker(archive.source, is_archive, context).files(archive, depth=1))


class _Unpacker:
    def __init__(
        self, outermost: Source, is_archive: Callable[[Document], bool], context: ReaderContext
    ) -> None:
        self.outermost, self.is_archive, self.context = outermost, is_archive, context
        self.count = self.size = 0
        self.names: set[str] = set()

    def _allow(self, count: int, size: int, source: Source) -> None:
        self.count, self.size = self.count + count, self.size + size
        check_limit("archive_files", self.count, source.location)
        check_limit("archive_megabytes", self.size / MEGABYTE, source.location)

    def files(self, archive: Document, depth: int) -> Iterator[Source]:
        source = archive.source
        check_limit("archive_depth", depth, source.location)
        members = (
            self._of_zip(source) if archive.file_format is FileFormat.ZIP else self._of_mail(source)
        )
        for member in members:
            inner = self._source(source, member)
            if document := self._as_archive(inner):
                yield from self.files(document, depth + 1)
            else:
                yield inner

    def _as_archive(self, source: Source) -> Document | None:
        """A faulty one is left to be refused when it is read."""
        with suppress(Refusal, zipfile.BadZipFile):
            document = Document(source, self.context)
            return document if self.is_archive(document) else None
        return None

    def _source(self, outer: Source, member: _Member) -> Source:
        parts = _parts(member.name)
        name = wanted = "/".join([outer.name, *parts])
        copies = 1
        while parts and name in self.names:
            copies += 1
            path = PurePosixPath(wanted)
            name = str(path.with_name(f"{path.stem} ({copies}){path.suffix}"))
        self.names.add(name)
        folders = [*reversed(parts[:-1]), PurePosixPath(outer.name).stem]
        kind = next(
            filter(None, map(self.context.vocabulary.rating_type, folders)),
            outer.folder_rating_type,
        )
        return Source(name, member.content, kind, self.outermost.name, member.incidental)

    def _of_zip(self, source: Source) -> Iterator[_Member]:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            listed = archive.infolist()
            self._allow(len(listed), sum(own.file_size for own in listed), source)
            check_compression_ratio(listed, source.location)
            check_compression_method(listed, source)
            for own in sorted(listed, key=lambda own: own.filename):
                name = _zip_name(own)
                if name.endswith(("/", "\\")) or any(map(has_hidden_name, _parts(name))):
                    continue
                yield _Member(name if _parts(name) else "_", _unzipped(archive, own, source, name))

    def _of_mail(self, source: Source) -> list[_Member]:
        check_limit("archive_megabytes", source.megabytes, source.location)
        data = source.read()
        check_limit("archive_files", data.lower().count(b"content-type:"), source.location)
        encoding = detect_encoding(data[:SNIFF_BYTES]) or ""
        if encoding.startswith(("utf-16", "utf-32")):
            data = data.decode(encoding, "replace").encode()
        try:
            mail = email.message_from_bytes(
                data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default
            )
            is_page = any("Content-Location" in part for part in mail.walk()) and "To" not in mail
            members = _of_saved_page(mail) if is_page else list(_of_message(mail))
            is_cut = any(
                "Boundary" in type(fault).__name__ for part in mail.walk() for fault in part.defects
            )
        # The library raises all sorts on broken headers.
        except Exception as error:
            raise refusal("damaged-file", source.location) from error
        if is_cut:
            raise refusal("damaged-file", source.location)
        self._allow(len(members), sum(len(own.content) for own in members), source)
        return members


def _unzipped(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, source: Source, name: str
) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        ValueError,
        OSError,
        NotImplementedError,
    ) as error:
        raise refusal("damaged-file", Location(source.name, "/".join(_parts(name)))) from error


def _parts(name: str) -> list[str]:
    """Only ever a label. Whatever would lead out of a folder is dropped from it all the same."""
    parts = (
        printable_name(re.sub(r"[\x00-\x1f\x7f]", "", part))[:_LONGEST_NAME]
        for part in re.split(r"[/\\]", name)
    )
    return [part for part in parts if part.strip(". ")]


def _zip_name(member: zipfile.ZipInfo) -> str:
    """Windows writes names in its DOS code page. The Turkish one also has the usual Western letters."""
    if member.flag_bits & _UNICODE_NAME:
        return member.filename
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeDecodeError:
        return member.filename.encode("cp437").decode("cp857", "replace")
    except UnicodeEncodeError:
        return member.filename


def _content(part: Message) -> bytes:
    """Text in a code page that the mail names is handed on as Unicode."""
    content = part.get_payload(decode=True)
    if not isinstance(content, bytes):
        return b""
    declared = None if part.get_filename() else webencodings.lookup(part.get_content_charset(""))
    if not declared or declared.name.startswith("utf"):
        return content
    text, _ = declared.codec_info.decode(content, "replace")
    return text.encode()


def _of_saved_page(mail: Message) -> list[_Member]:
    """The page under the file's own name, and its frames."""
    pages = [_content(part) for part in mail.walk() if part.get_content_type() == "text/html"]
    return [
        _Member(f"frame {at}" if at else "", page, incidental=True) for at, page in enumerate(pages)
    ]


def _of_message(part: Message) -> Iterator[_Member]:
    kind, name = part.get_content_type(), part.get_filename() or ""
    inner = (
        [own for own in part.get_payload() if isinstance(own, Message)]
        if part.is_multipart()
        else []
    )
    if kind == "message/rfc822" and inner:
        yield _Member(name or "forwarded.eml", b"MIME-Version: 1.0\n" + inner[0].as_bytes())
    elif part.is_multipart():
        members = [member for own in inner for member in _of_message(own)]
        yield from _one_body(members) if kind == "multipart/alternative" else members
    elif (
        not name
        and kind in ("text/plain", "text/html")
        and part.get_content_disposition() != "attachment"
    ):
        yield _Member(_BODY, _content(part), incidental=True)
    elif not (_TRIMMINGS.fullmatch(kind) or name.lower().endswith(_TRIMMING_FILES)):
        content = _content(part)
        is_small = len(content) <= setting("companions", "logo_kilobytes") * 1024
        in_text = "Content-ID" in part or part.get_content_disposition() == "inline"
        yield _Member(
            name or "attachment",
            content,
            incidental=kind.startswith("image/") and in_text and is_small,
        )


def _one_body(members: list[_Member]) -> list[_Member]:
    """The same words come plain and as a page. A pasted table keeps its cells only in the page."""
    bodies = [own for own in members if own.name == _BODY]
    with_table = [own for own in bodies if b"<table" in own.content.lower()]
    return (with_table or bodies)[:1] + [own for own in members if own.name != _BODY]
