"""From a file to its tables. The content decides the format, whatever the file is called."""

import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile

from matchmaker.transfer.fields import KINDS
from matchmaker.transfer.limits import MAX_FILE_BYTES, MAX_XML_BYTES
from matchmaker.transfer.reading.graphs import read_graph
from matchmaker.transfer.reading.guards import check_archive, check_size, open_archive
from matchmaker.transfer.reading.table import Table
from matchmaker.transfer.reading.text import read_text
from matchmaker.transfer.reading.workbook import check_workbook, read_workbook
from matchmaker.transfer.report import UnreadableError

ZIP = b"PK\x03\x04"
SAVE_AS = "Save it as xlsx or CSV."
REFUSED = {
    (b"\xd0\xcf\x11\xe0",): f"This is an old or a password-protected Excel file. {SAVE_AS}",
    (b"%PDF",): "This is a PDF. Import the spreadsheet that it was made from.",
    (
        ZIP,
        b"\x1f\x8b",
        b"BZh9",
        b"\xfd7zXZ",
        b"7z\xbc\xaf",
        b"Rar!\x1a",
    ): "This is compressed. Unpack it first.",
}
_XML = re.compile(rb"[\xef\xbb\xbf\xff\xfe\s]*<(\?xml|!|graphml|gexf|html)", re.IGNORECASE)


@contextmanager
def open_tables(path: Path, name: str, kind: str, encoding: str = "") -> Iterator[list[Table]]:
    """The table of this kind comes first. Reading its rows may raise `UnreadableError` too."""
    try:
        with ExitStack() as files:
            yield _tables(path, name, kind, encoding, files)
    except OSError as error:
        raise UnreadableError(f"The file cannot be read: {error.strerror or error}.") from error
    except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise UnreadableError("The archive or workbook is damaged.") from error


def _tables(path: Path, name: str, kind: str, encoding: str, files: ExitStack) -> list[Table]:
    def member(member_kind: str, stream: IO[bytes]) -> Table:
        return _text(f"{name}/{member_kind}.csv", member_kind, files.enter_context(stream), encoding)

    if path.is_dir():
        paths = {k: path / f"{k}.csv" for k in KINDS if (path / f"{k}.csv").is_file()}
        check_size(sum(each.stat().st_size for each in paths.values()), MAX_FILE_BYTES)
        return [member(k, paths[k].open("rb")) for k in _wanted(kind, list(paths))]
    check_size(path.stat().st_size, MAX_FILE_BYTES)
    stream = files.enter_context(path.open("rb"))
    start = _start(stream)
    if _XML.match(start.replace(b"\0", b"")):
        check_size(path.stat().st_size, MAX_XML_BYTES)
        return read_graph(name, kind, stream)
    if not start.startswith(ZIP):
        return [_text(name, kind, stream, encoding)]
    archive = open_archive(stream)
    if "xl/workbook.xml" in archive.namelist():
        check_workbook(archive)
        return read_workbook(name, kind, stream, files)
    if {"mimetype", "[Content_Types].xml", "Index/Document.iwa"} & set(archive.namelist()):
        raise UnreadableError(f"This kind of document is not read. {SAVE_AS}")
    check_archive(archive, MAX_FILE_BYTES)
    members = {PurePosixPath(each).name: each for each in archive.namelist()}
    present = [k for k in KINDS if f"{k}.csv" in members]
    return [member(k, archive.open(members[f"{k}.csv"])) for k in _wanted(kind, present)]


def _wanted(kind: str, present: list[str]) -> list[str]:
    if kind not in present:
        raise UnreadableError(f"There is no {kind}.csv in it.")
    return present if kind == "people" else [kind]


def _text(name: str, kind: str, stream: IO[bytes], encoding: str) -> Table:
    for starts, message in REFUSED.items():
        if _start(stream).startswith(starts):
            raise UnreadableError(message)
    return read_text(name, kind, stream, encoding)


def _start(stream: IO[bytes]) -> bytes:
    start = stream.read(200)
    stream.seek(0)
    return start
