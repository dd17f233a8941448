"""Made-up files."""

import csv
import io

import numpy as np
import xlsxwriter
import xlwt
from odf import table as odf_table
from odf.opendocument import OpenDocumentSpreadsheet
from odf.text import P


def named(name, content):
    stream = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    stream.name = name
    return stream


def as_csv(rows, name="marks.csv", separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return named(name, text.getvalue())


def xlsx(sheets, merged=(), hidden=()):
    """`merged` has the top, left, bottom and right of ranges on the first sheet."""
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        for place, (name, rows) in enumerate(sheets.items()):
            sheet = book.add_worksheet(name)
            for span in () if place else merged:
                sheet.merge_range(*span, "")
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if name in hidden:
                sheet.hide()
    return named("book.xlsx", output.getvalue())


def xls(sheets, merged=()):
    book, output = xlwt.Workbook(), io.BytesIO()
    for place, (name, rows) in enumerate(sheets.items()):
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        for top, left, bottom, right in () if place else merged:
            sheet.merge(top, bottom, left, right)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if cell not in ("", None):
                    sheet.write(number, column, cell)
    book.save(output)
    return named("book.xls", output.getvalue())


def ods(sheets, merged=(), far=None):
    """`far` is the row and column of one more cell."""
    book, output = OpenDocumentSpreadsheet(), io.BytesIO()
    spans = {(top, left): (bottom - top + 1, right - left + 1) for top, left, bottom, right in merged}
    for name, rows in sheets.items():
        sheet = odf_table.Table(name=name)
        for number, row in enumerate(rows):
            sheet.addElement(line := odf_table.TableRow())
            for column, cell in enumerate(row):
                line.addElement(_ods_cell(cell, *spans.get((number, column), (1, 1))))
        # A spreadsheet fills the rest of the sheet with empty cells.
        sheet.addElement(line := odf_table.TableRow(numberrowsrepeated=far[0] if far else 1_000_000))
        line.addElement(odf_table.TableCell(numbercolumnsrepeated=1024))
        if far:
            sheet.addElement(line := odf_table.TableRow())
            line.addElement(odf_table.TableCell(numbercolumnsrepeated=far[1]))
            line.addElement(_ods_cell("x", 1, 1))
        book.spreadsheet.addElement(sheet)
    book.write(output)
    return named("book.ods", output.getvalue())


def _ods_cell(value, rows, columns):
    if value == "":
        return odf_table.TableCell()
    kind = {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
    cell = odf_table.TableCell(numberrowsspanned=rows, numbercolumnsspanned=columns, **kind)
    cell.addElement(P(text=str(value)))
    return cell


def marks(students, headers=("学号", "姓名", "平时", "成绩"), seed=0):
    """A header and a row for each student's number. A student's marks depend only on the seed and the number."""
    rows = [list(headers)]
    for student in students:
        scores = np.random.default_rng([seed, student]).integers(30, 100, len(headers) - 2)
        rows.append([f"2031{student:04}", f"虚构{student}", *scores.tolist()])
    return rows
