"""Excel workbooks."""

import datetime
import io
import zipfile

import openpyxl
import pytest

from mwuflow import InputError
from mwuflow.formats.tables.workbook import sheet_as_csv


def workbook(rows, merged=(), edit=lambda xml: xml):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.create_sheet("Other").append(["x", "y"])
    book.save(saved := io.BytesIO())
    edited = io.BytesIO()
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(edited, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, edit(old.read(name)) if "sheet1" in name else old.read(name))
    return edited.getvalue()


def lines(content, sheet=None):
    text = sheet_as_csv(content, "net.xlsx", sheet).data.decode()
    return text.replace('"', "").replace(";", ",").splitlines()


def test_a_line_for_each_row():
    rows = [["Title"], [], [7, "two\nlines", 2.5], [True, None, datetime.date(2024, 3, 1)]]
    content = workbook(rows, ["A1:C1"], lambda xml: xml.replace(b"<v>7<", b"<v>7.0<"))
    assert lines(content) == ["Title,,", "", "7,two lines,2.5", "True,,2024-03-01 00:00:00"]


def test_sheets_go_by_name():
    assert lines(workbook([[1]]), "other") == ["x,y"]
    with pytest.raises(InputError, match="--sheet one of 'Sheet', 'Other'"):
        lines(workbook([[1]]), "Links")


def test_a_merged_cell_speaks_for_each_of_its_rows():
    content = workbook([["s", "a", 4], [None, "b"]], ["A1:A2", "C1:C2"])
    assert lines(content) == ["s,a,4", "s,b,4"]


def test_a_formula_counts_by_its_saved_value():
    def saved(value):
        def edit(xml):
            return xml.replace(b"<v />", b"<v></v>").replace(b"<v></v>", b"<v>%s</v>" % value)

        return workbook([[], ["a", "=2*3"]], edit=edit)

    assert lines(saved(b"6")) == ["", "a,6"]
    for placeholder in b"", b"0":
        with pytest.raises(InputError, match="line 2: the formula in B2"):
            lines(saved(placeholder))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda xml: xml[:-40], "cannot read"),
        (lambda xml: xml + b" " * 20_000_000, "expands"),
        (lambda xml: xml.replace(b'<row r="1"', b'<row r="9000000000"'), "gaps"),
    ],
)
def test_bad_workbooks(edit, cause):
    with pytest.raises(InputError, match=f"net.xlsx: .*{cause}"):
        lines(workbook([[1, 2]], edit=edit))


def test_a_number_is_clear_where_the_same_text_is_not(load, refusal):
    def links(*amounts):
        return workbook([["from", "to", "capacity"], *(["s", "t", a] for a in amounts)])

    for amounts, expected in [((1.125, "2,5"), [1.125, 2.5]), ((1.125, 800), [1.125, 800])]:
        assert load(links(*amounts), "a.xlsx", directed=True).capacity.tolist() == expected
    for other in 800, 2.5:
        assert "ambiguous" in refusal(links("1.200", other), "a.xlsx", directed=True).cause


def test_an_error_cell_is_no_node(refusal):
    error = refusal(workbook([["from", "to"], ["s", "a"], ["#REF!", "t"]]), "a.xlsx")
    assert error.line == 3 and "#REF!" in error.cause


@pytest.mark.parametrize("rows", [[], [["Read me"], ["The links follow"]]])
def test_an_error_names_the_other_sheets(refusal, rows):
    assert "--sheet chooses 'Other'" in refusal(workbook(rows), "a.xlsx").cause
