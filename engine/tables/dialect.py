"""How a text separates and quotes its cells."""

import re
from statistics import multimode
from typing import NamedTuple

import clevercsv
import pyarrow as pa
import pyarrow.compute as pc

from engine import limits
from engine.errors import InputError
from engine.tables.first_row import FIGURE, known_headers
from engine.tables.strings import all_of, whole
from engine.wording import say

_SEPARATORS = [",", ";", "\t", "|"]
_SEPARATOR_LINE = re.compile(rb'"?sep=([,;\t| ])"?[,;\t]*\n', re.IGNORECASE)
_COMMENTS = re.compile(rb"(?:[ \t]*(?:[#%][^\n]*)?\n)*")
_QUOTED_CELL = re.compile(r'(?<![^,;\t| \n])"(?:[^"]|"")*+(?:"(?![^,;\t| \n])|\Z)')
_EDGE = re.compile(r"\d+\s+\d+\s+[-+]?[\d.]+")
_SAMPLE_LINES = 40


class Text(NamedTuple):
    """Lines that end in a line feed, with comments blanked. `lines_before` were taken off the top."""

    data: bytes
    separator: str
    is_quoted: bool
    lines_before: int


def as_text(data: bytes) -> Text:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    declared = _SEPARATOR_LINE.match(data)
    data = data[declared.end() :] if declared else data
    comments = _leading_comments(data)
    sample = _sample(data[len(comments) : len(comments) + limits.MEGABYTE])
    if declared:
        separator = declared[1].decode()
    elif _is_spaced(sample):
        separator, data = " ", _single_spaced(data, len(comments))
    else:
        dialect = clevercsv.Sniffer().sniff("\n".join(sample), delimiters=_possible_separators(sample))
        separator = (dialect and dialect.delimiter) or ","
    if comments.strip():
        data = _without_comments(comments, separator, sample) + data[len(comments) :]
    if any(f'{separator} "' in line for line in sample):
        data = re.sub(re.escape(separator.encode()) + b' +"', separator.encode() + b'"', data)
    return Text(data, separator, _uses_quotes(data, separator, bool(declared)), bool(declared))


def _possible_separators(sample: list[str]) -> list[str]:
    """A line of known headers shows the separator, however often another stands in the lists of subjects below it."""
    return [each for each in _SEPARATORS if sample and known_headers(sample[0].split(each)) >= 2] or _SEPARATORS


def _leading_comments(data: bytes) -> bytes:
    """Where a long run of lines or all of them start with "#" and no space, they are records with ids such as #12."""
    comments = next(_COMMENTS.finditer(data[: limits.MEGABYTE]))[0]
    are_records = len(re.findall(rb"(?m)^#\w[^\n]*[,;\t|]", comments)) > 1
    return b"" if are_records or not data[len(comments) : len(comments) + 1000].strip() else comments


def _sample(data: bytes) -> list[str]:
    """The first lines. What stands between quotes says nothing of the separator, and may be a whole program."""
    lines = _QUOTED_CELL.sub('"x"', data[:200_000].decode(errors="ignore")).split("\n")
    return [line[:2_000] for line in lines if line.strip()][:_SAMPLE_LINES]


def _is_spaced(sample: list[str]) -> bool:
    """Edge lists and R's tables have the same few words in every line, with any spaces between them."""
    lines = [line.strip() for line in sample[1:] or sample if not line.startswith(("#", "%"))]
    if lines and all(map(_EDGE.fullmatch, [sample[0].strip(), *lines])) and any(" " in line for line in lines):
        return True
    if not lines or any(re.search("[,;|]", line) for line in lines) or all("\t" in line for line in lines):
        return False
    rows = [line.split() for line in lines]
    width = max(multimode(map(len, rows)))
    has_figures = all(FIGURE.fullmatch(row[-1]) for row in rows) and (
        len(sample[0].split()) > 1 or sample[0].isdecimal()
    )
    if has_figures and all(FIGURE.fullmatch(row[0]) for row in rows) and not re.search(r"\d:\d", lines[0]):
        return width > 1
    is_even = sum(len(row) == width for row in rows) >= 0.9 * len(rows) and width - len(sample[0].split()) <= 1
    return is_even and width > 2 and not any("\t" in line for line in lines if not has_figures)


def _single_spaced(data: bytes, start: int) -> bytes:
    cells = pa.array([data[start:]], pa.large_binary())
    for pattern, replacement in ((r"[ \t]{2,}|\t", " "), (r"(?m)^ ?[#%] .*|^ | $", "")):
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return data[:start] + cells[0].as_py()


def _without_comments(comments: bytes, separator: str, sample: list[str]) -> bytes:
    """Empty lines in their place. The last may be the header, as in "# source target sign" or "#,Name,Mark"."""
    last = comments.decode(errors="ignore").strip().rpartition("\n")[2].strip()
    line = re.sub(r"^[#%]+ +(?=\w)", "", last)
    cells = line.split(None if separator == " " else separator)
    is_wide = len(cells) > 1 and any(len(row.split(separator.strip() or None)) == len(cells) for row in sample[-3:])
    if separator == " ":
        is_row = is_wide and known_headers(cells) >= 2
    else:
        is_row = is_wide and (line == last or not any(map(FIGURE.fullmatch, cells)))
    return b"\n" * (comments.count(b"\n") - 1) + (separator.join(cells).encode() if is_row else b"") + b"\n"


def _uses_quotes(data: bytes, separator: str, lines_before: int) -> bool:
    """Databases write tab-separated cells as they are, so there a quotation mark may be a mere character."""
    if b'"' not in data:
        return False
    # Arrow's patterns take linear time, whatever the file.
    text, end = pa.array([data + b"\n"], pa.large_binary()), re.escape(separator) + r"\n"
    strict = f'"(?:[^"]|"")*" *|[^"{end}][^{end}]*'
    if all_of(whole(text, f"(?:(?:{strict})?[{end}])*")):
        return True
    if separator == "\t" and not data.lstrip().startswith(b'"'):
        return False
    within_lines = rf'(?:(?:{strict}|"[^"\n]*"[^{end}]*)?[{end}])*'
    if all_of(whole(text, within_lines)):
        return True
    rest = pc.replace_substring_regex(text, "^" + within_lines, "", max_replacements=1)[0].as_py()
    line = lines_before + data.count(b"\n") - rest.count(b"\n") + 2
    raise InputError(
        say("A quotation mark in line {line} is never closed, or the file is cut off. Export it again.", line=line)
    )
