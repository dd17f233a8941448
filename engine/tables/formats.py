"""Files that hold no table that can be read: what each is, and what to do instead."""

import re
import zipfile

import olefile

from engine.errors import InputError
from engine.wording import say

ZIP, COMPOUND_FILE, GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"

_DOCUMENT = say("It is a Word or other text document. Copy its table into a spreadsheet, and save that as .xlsx.")
_SLIDES = say("It is a presentation. Copy its table into a spreadsheet, and save that as .xlsx.")
_ARCHIVE = say("It is a zip or other archive. Unpack it, and use the files that are inside.")
_BY_FIRST_BYTES = {
    rb"%PDF-": say("It is a PDF. Export the records as CSV or Excel from the system that made it."),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(heic|mif1|avif)|BM....\0\0\0\0": say(
        "It is a picture. Use the spreadsheet that it shows, or type its table into one."
    ),
    rb"\{\\rtf": _DOCUMENT,
    rb"Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd|PK\x05\x06|.{257}ustar *\0": _ARCHIVE,
    rb"\$FL[23]": say("It is an SPSS data file. In SPSS, choose File, Save As, and the type CSV or Excel."),
    rb"<stata_dta>": say("It is a Stata data file. In Stata, run “export delimited”."),
    rb"RD[XAB][23]\n|X\n\0\0\0[\x02\x03]": say("It is an R data file. In R, save the table with write.csv."),
    rb"MATLAB \d\.\d MAT": say("It is a MATLAB file. In MATLAB, save the table with writetable or writematrix."),
    rb"\x93NUMPY|PAR1\x15|ARROW1\0|\x80[\x04\x05]\x95": say(
        "It is a Parquet, Arrow, NumPy or pickle file. Load it in Python, and save the table as CSV."
    ),
    rb"SQLite format 3|\0\x01\0\0Standard (Jet|ACE)": say("It is a database. Export the table of records as CSV."),
}
_BY_FIRST_WORDS = {
    rb"MIME-Version:|<(!doctype\s+html|html|head|meta|body|table|div|style)\b|<[?!].*<html\b": say(
        "It is a web page, even if its name ends in .xls. Open it in a spreadsheet, and save it as .xlsx or CSV."
    ),
    rb"<\?xml|<\w[^<>,;\t]*>\s*<": say("It is XML. Open it in a spreadsheet, and save it as .xlsx or CSV."),
    rb"dl[\s,]+(n[rcm]?\s*[= ]\s*\d|format)": say(
        "It is a UCINET DL file. In UCINET, export the network to Excel as a matrix, or to Pajek."
    ),
    rb"(c\b[^\n]*\n\s*)*+p +(edges?|col|sp|max|min) +\d+ +\d+\s+[acen]\s": say(
        "It is a DIMACS graph. Save its edges as CSV, with the columns source, target and sign."
    ),
    rb"((--|/\*|#|SET |USE |PRAGMA |BEGIN)[^\n]*\s+)*+((CREATE|DROP) (TABLE|DATABASE)|INSERT INTO|LOCK TABLES)"
    rb"|-- (MySQL|MariaDB|phpMyAdmin)|--\s+-- PostgreSQL": say(
        "It is an SQL dump. Load it into a database, and export the table of records as CSV."
    ),
}


def check_bytes(data: bytes) -> None:
    for signature, advice in _BY_FIRST_BYTES.items():
        if re.match(signature, data[:300], re.DOTALL):
            raise InputError(advice)


def check_text(text: bytes) -> None:
    for signature, advice in _BY_FIRST_WORDS.items():
        if re.match(signature, text[:4000].lstrip(), re.DOTALL | re.IGNORECASE):
            raise InputError(advice)


def check_archive(archive: zipfile.ZipFile) -> None:
    """Documents of many kinds are zip archives."""
    parts = archive.namelist()
    folders = {part.partition("/")[0].lower() for part in parts}
    media = archive.read("mimetype") if "mimetype" in parts else b""
    if "word" in folders or b"opendocument.text" in media:
        raise InputError(_DOCUMENT)
    if "ppt" in folders or b"opendocument.presentation" in media:
        raise InputError(_SLIDES)
    if any(part.endswith(".iwa") for part in parts):
        raise InputError(say("It is an Apple Numbers or Pages file. There, choose File, Export To, and Excel."))
    if "xl" not in folders and "content.xml" not in parts:
        raise InputError(_ARCHIVE)
    if "META-INF/manifest.xml" in parts and b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise locked()


def check_compound_file(compound: olefile.OleFileIO) -> None:
    """Old Office files share one container, in which a locked workbook of any age is kept too."""
    if compound.exists("EncryptedPackage"):
        raise locked()
    if compound.exists("WordDocument"):
        raise InputError(_DOCUMENT)
    if compound.exists("PowerPoint Document"):
        raise InputError(_SLIDES)


def locked() -> InputError:
    return InputError(say("The workbook is locked with a password. Open it, and save a copy without one."))
