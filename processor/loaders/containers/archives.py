"""Unpacks zips and mails in memory. Nothing is written, so no member's name can lead anywhere."""

import codecs
import email
import email.policy
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from email.message import EmailMessage, Message
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from processor.loaders.containers.decoding import code_page_for_label, detect_encoding
from processor.loaders.containers.discovery import (
    has_hidden_name,
    printable_name,
    rating_type_of_folders,
)
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import MEGABYTE, SNIFF_BYTES, Source
from processor.loaders.containers.workbook_scan import (
    check_compression_method,
    check_compression_ratio,
)
from processor.loaders.context import ReaderContext
from processor.model.problems import Refusal, refusal
from processor.resources import setting

# The zipfile module raises any of these on a broken member.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError, NotImplementedError)

_UTF8_NAME_FLAG = 0x800
_BODY_NAME = "message"  # The text of a mail becomes a member of this name.
# Mail programs attach these unasked: signatures, visiting cards and invitations.
_IGNORED_CONTENT_TYPES = re.compile(
    r".*signature|text/(x-)?vcard|text/calendar|application/pgp-keys"
)
_IGNORED_NAME_ENDINGS = (".p7s", ".vcf", ".ics", "signature.asc")
_MAX_NAME_LENGTH = 200
_MAIL_TYPES = ("message/rfc822", "message/global", "message/news")
_FORWARDED_MAIL_TYPE = "application/x-forwarded-mail"
_HEADER_START = re.compile(rb"From |[!-9;-~]+:")
# In a mailbox, each mail begins with a line such as `From a@example.org Sat Dec 13 18:00:00 2025`.
_MAILBOX_SEPARATOR = re.compile(rb"^From \S+ [^\n]{,40}\d:\d\d[^\n]{,40}\n(?=\S+:)", re.MULTILINE)


class _Member(NamedTuple):
    """One file in a zip or mail."""

    name: str  # It is "" if the member stands for the whole file.
    content: bytes | None  # It is None if the member is damaged.
    is_incidental: bool = False


class _DamagedSource(Source):
    """A member that cannot be unpacked. It is refused alone, so that it can be left out alone."""

    def open(self) -> IO[bytes]:
        raise refusal("damaged-file", self.location)


class _MailPart(EmailMessage):
    """A part of a mail, to which a forwarded mail is an attachment like any other.

    The library would parse that mail in place, without undoing its base64 or quoted-printable.
    """

    def get_content_type(self) -> str:
        content_type = super().get_content_type()
        return _FORWARDED_MAIL_TYPE if content_type in _MAIL_TYPES else content_type


def unpack_archive(
    archive: Document, is_archive: Callable[[Document], bool], context: ReaderContext
) -> list[Source]:
    """Returns every file in the archive, however deep, named like `events.zip/round 1.pgn`.

    An archive that passes a limit is refused as a whole.
    """
    unpacker = _Unpacker(archive.source, is_archive, context)
    return list(unpacker.unpack(archive, depth=1))


class _Unpacker:
    """Unpacks one archive and those inside it, which all count towards the same limits."""

    def __init__(
        self,
        outermost_archive: Source,
        is_archive: Callable[[Document], bool],
        context: ReaderContext,
    ) -> None:
        self.outermost_archive = outermost_archive
        self.is_archive = is_archive
        self.context = context
        self.file_count = 0
        self.byte_count = 0
        self.used_names: set[str] = set()

    def unpack(self, archive: Document, depth: int) -> Iterator[Source]:
        check_limit("archive_depth", depth, archive.location)
        is_zip = archive.file_format is FileFormat.ZIP
        read_members = self._read_zip if is_zip else self._read_mail
        for member in read_members(archive.source):
            member_source = self._make_source(archive.source, member)
            if inner_archive := self._open_if_archive(member_source):
                yield from self._unpack_inner(inner_archive, depth + 1)
            else:
                yield member_source

    def _unpack_inner(self, archive: Document, depth: int) -> list[Source]:
        """Returns the members of an archive within another, or itself if it is damaged."""
        try:
            return list(self.unpack(archive, depth))
        except Refusal as error:
            if any(problem.code != "damaged-file" for problem in error.problems):
                raise
            return [_DamagedSource(archive.source.name, b"", "", self.outermost_archive.name)]

    def _count_towards_limits(self, file_count: int, byte_count: int, source: Source) -> None:
        self.file_count += file_count
        self.byte_count += byte_count
        check_limit("archive_files", self.file_count, source.location)
        check_limit("archive_megabytes", self.byte_count / MEGABYTE, source.location)

    def _open_if_archive(self, source: Source) -> Document | None:
        """Returns None for any other file. A faulty one is left to be refused when it is read."""
        with suppress(Refusal, zipfile.BadZipFile):
            document = Document(source, self.context)
            return document if self.is_archive(document) else None
        return None

    def _make_source(self, archive: Source, member: _Member) -> Source:
        path_parts = _split_member_name(member.name)
        name = "/".join([archive.name, *path_parts])
        if path_parts:
            name = self._make_name_unique(name)
        self.used_names.add(name)
        # The nearest folder that is named for a type decides. The archive counts as a folder.
        folders = [*reversed(path_parts[:-1]), PurePosixPath(archive.name).stem]
        rating_type = rating_type_of_folders(folders, self.context)
        source_class = _DamagedSource if member.content is None else Source
        return source_class(
            name,
            member.content or b"",
            folder_rating_type=rating_type or archive.folder_rating_type,
            archive_name=self.outermost_archive.name,
            is_incidental=member.is_incidental,
        )

    def _make_name_unique(self, name: str) -> str:
        """Returns `games (2).pgn` for a second `games.pgn`, and so on."""
        path = PurePosixPath(name)
        copy_number = 1
        while name in self.used_names:
            copy_number += 1
            name = str(path.with_name(f"{path.stem} ({copy_number}){path.suffix}"))
        return name

    def _read_zip(self, source: Source) -> Iterator[_Member]:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            entries = archive.infolist()
            unpacked_bytes = sum(entry.file_size for entry in entries)
            self._count_towards_limits(len(entries), unpacked_bytes, source)
            check_compression_ratio(entries, source.location)
            check_compression_method(entries, source)
            for path_parts, entry in visible_zip_entries(archive):
                yield _Member("/".join(path_parts), read_zip_entry(archive, entry))

    def _read_mail(self, source: Source) -> list[_Member]:
        check_limit("archive_megabytes", source.megabytes, source.location)
        data = source.read()
        check_limit("archive_files", data.lower().count(b"content-type:"), source.location)
        encoding = detect_encoding(data[:SNIFF_BYTES]) or ""
        if encoding.startswith(("utf-16", "utf-32")):
            data = data.decode(encoding, "replace").encode()
        data = data.removeprefix(codecs.BOM_UTF8).lstrip()
        is_mailbox = data.startswith(b"From ")
        mails = list(filter(None, _MAILBOX_SEPARATOR.split(data))) if is_mailbox else []
        if len(mails) > 1:
            self._count_towards_limits(len(mails), 0, source)
            return [_forwarded_mail("mail.eml", content) for content in mails]
        try:
            mail = email.message_from_bytes(data, _MailPart, policy=email.policy.default)
            members = _page_members(mail) if _is_saved_page(mail) else list(_mail_members(mail))
            is_cut_short = _has_missing_boundary(mail)
        except Exception as error:
            # The library raises all sorts of errors on broken headers.
            raise refusal("damaged-file", source.location) from error
        if is_cut_short:
            raise refusal("damaged-file", source.location)
        unpacked_bytes = sum(len(member.content or b"") for member in members)
        self._count_towards_limits(len(members), unpacked_bytes, source)
        return members


def visible_zip_entries(archive: zipfile.ZipFile) -> Iterator[tuple[list[str], zipfile.ZipInfo]]:
    """Yields the files that are not hidden in order of name, each with the parts of its path."""
    for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
        name = decode_zip_name(entry)
        path_parts = _split_member_name(name)
        is_folder = name.endswith(("/", "\\"))
        if not is_folder and not any(map(has_hidden_name, path_parts)):
            yield path_parts or ["_"], entry


def read_zip_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes | None:
    """Returns a file's content, or None if it is damaged."""
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except ZIP_ERRORS:
        return None


def _split_member_name(name: str) -> list[str]:
    """Returns the folders and the file name in a member's name.

    The name is only ever a label. Whatever would lead out of a folder is dropped all the same.
    """
    name = re.sub(r"[\x00-\x1f\x7f]", "", name)
    parts = (printable_name(part)[:_MAX_NAME_LENGTH] for part in re.split(r"[/\\]", name))
    return [part for part in parts if part.strip(". ")]


def decode_zip_name(entry: zipfile.ZipInfo) -> str:
    """Returns the entry's true name, which zipfile reads as cp437 unless it is marked as UTF-8."""
    if entry.flag_bits & _UTF8_NAME_FLAG:
        return entry.filename
    try:
        raw_name = entry.filename.encode("cp437")
    except UnicodeEncodeError:
        return entry.filename
    try:
        return raw_name.decode()
    except UnicodeDecodeError:
        # Windows writes names in its DOS code page. The Turkish one also has the usual Western
        # letters.
        return raw_name.decode("cp857", "replace")


def _is_saved_page(mail: Message) -> bool:
    """Says whether this is a web page saved as one file, which has the form of a mail."""
    return any("Content-Location" in part for part in mail.walk()) and "To" not in mail


def _has_missing_boundary(mail: Message) -> bool:
    defects = (defect for part in mail.walk() for defect in part.defects)
    return any("Boundary" in type(defect).__name__ for defect in defects)


def _part_content(part: Message) -> bytes:
    """Returns a part's bytes. Text in a code page that the mail names is handed on as UTF-8."""
    if words := re.findall(r"[\w-]+", part.get("Content-Transfer-Encoding", "")):
        # With so much as a space after `base64`, the library would not decode it.
        part.replace_header("Content-Transfer-Encoding", words[0])
    content = part.get_payload(decode=True)
    if not isinstance(content, bytes):
        return b""
    if part.get_filename() or part.get_content_type() == _FORWARDED_MAIL_TYPE:
        return content
    code_page = code_page_for_label(part.get_content_charset(""))
    return content.decode(code_page, "replace").encode() if code_page else content


def _page_members(mail: Message) -> list[_Member]:
    """Returns a saved page, which goes by the file's own name, and its frames."""
    pages = [_part_content(part) for part in mail.walk() if part.get_content_type() == "text/html"]
    return [
        _Member(f"frame {number}" if number else "", page, is_incidental=True)
        for number, page in enumerate(pages)
    ]


def _mail_members(part: Message) -> Iterator[_Member]:
    """Yields the text and the attachments of a mail, or of one part of it."""
    content_type = part.get_content_type()
    name = part.get_filename() or ""
    if part.is_multipart():
        subparts = [subpart for subpart in part.get_payload() if isinstance(subpart, Message)]
        members = [member for subpart in subparts for member in _mail_members(subpart)]
        yield from _keep_one_body(members) if content_type == "multipart/alternative" else members
        return

    is_text = content_type in ("text/plain", "text/html")
    if content_type == _FORWARDED_MAIL_TYPE:
        yield _forwarded_mail(name or "forwarded.eml", _part_content(part))
    elif is_text and not name and part.get_content_disposition() != "attachment":
        yield _Member(_BODY_NAME, _part_content(part), is_incidental=True)
    elif not _is_ignored_attachment(content_type, name):
        content = _part_content(part)
        yield _Member(name or "attachment", content, is_incidental=_is_logo(part, content))


def _forwarded_mail(name: str, content: bytes) -> _Member:
    """Returns a mail with a header by which it is known for one. Anything else stays as it is."""
    mail = content.removeprefix(codecs.BOM_UTF8).lstrip()
    return _Member(name, b"MIME-Version: 1.0\n" + mail if _HEADER_START.match(mail) else content)


def _is_ignored_attachment(content_type: str, name: str) -> bool:
    has_ignored_type = bool(_IGNORED_CONTENT_TYPES.fullmatch(content_type))
    return has_ignored_type or name.lower().endswith(_IGNORED_NAME_ENDINGS)


def _is_logo(part: Message, content: bytes) -> bool:
    """Says whether the part is a small picture that is shown within the mail's text."""
    is_small = len(content) <= setting("companions", "logo_kilobytes") * 1024
    is_inline = "Content-ID" in part or part.get_content_disposition() == "inline"
    return part.get_content_type().startswith("image/") and is_inline and is_small


def _keep_one_body(members: list[_Member]) -> list[_Member]:
    """Keeps one version of a text that comes both plain and as HTML.

    A pasted table keeps its cells only in the HTML, so a version with a table is preferred.
    """
    bodies = [member for member in members if member.name == _BODY_NAME]
    attachments = [member for member in members if member.name != _BODY_NAME]
    bodies_with_table = [body for body in bodies if b"<table" in (body.content or b"").lower()]
    return (bodies_with_table or bodies)[:1] + attachments
