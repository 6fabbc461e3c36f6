"""Files as people save them give the result of the clean one, or a message with the cause."""

import bz2
import datetime
import gzip
import io
import lzma
import random
import re
from decimal import Decimal
from fractions import Fraction

import pandas as pd
import polars as pl
import pytest
import sympy as sp
import xlsxwriter

import exactproj as ep
from exactproj.reading.tables import delimited

XS, YS = [1, 2, 3, 5], ["2.5", "-1.25", "1004.125", "7"]
EXPECTED = ep.fit(XS, YS).coefficients
CLEAN = "x,y\n1,2.5\n2,-1.25\n3,1004.125\n5,7\n"

SAME = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned": "   x      y\n" + CLEAN[4:].replace(",", "  \t "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "aligned decimal commas": CLEAN.replace(",", "  ").replace(".", ","),
    "thousands": CLEAN.replace("1004.125", '"1,004.125"'),
    "european thousands": CLEAN.replace(",", ";").replace(".", ",").replace("1004", "1.004"),
    "title": "Readings, May 2024\nmade by hand\n\n" + CLEAN,
    "padded title": "Readings,\n,\n" + CLEAN + ",\n",
    "comments": "# one\n" + CLEAN.replace("\n2,", "\n# two, 2\n\n   \n2,"),
    "header in a comment": "# " + CLEAN,
    "case and spaces": CLEAN.replace("x,y", " X , Y "),
    "quoted": '"x","y"\n"1", "2.5"\n2,-1.25\n3,1004.125\n5,7',
    "exponents": "x,y\n1e0,25E-1\n+2,−1.25\n3.,1.004125D+03\n5.0000000000000000000000,7.000000000000000000e+00\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "swapped": "y,x\n2.5,1\n-1.25,2\n1004.125,3\n7,5\n",
    "notes": 'note,x,y\n"a, b",1,2.5\n"two\nlines",2,-1.25\n,3,1004.125\nz,5,7\n',
    "missing": CLEAN + "6,NA\n,3\n#N/A,1\n7,\n",
    "markdown": "| x | y |\n|---|--:|\n" + "".join(f"| {x} | {y} |\n" for x, y in zip(XS, YS)),
    "labelled header": "About\nthis 1 set\nData:  y  x\n 2.5 1\n -1.25 2\n 1004.125 3\n 7 5\n",
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_table_saved_another_way(name, saved):
    path = saved(SAME[name])
    assert ep.fit("x", "y", data=path).coefficients == EXPECTED
    assert ep.fit(data=path).coefficients == EXPECTED


def test_a_row_of_units(saved):
    assert ep.fit("x", "y", data=saved(CLEAN.replace("y\n", "y\nkN,mm\n"))).coefficients == EXPECTED
    assert ep.fit("x", "y", data=saved(CLEAN.replace("y\n", "y\nNA,NA\n"))).rows_left_out == 1


@pytest.mark.parametrize(("labels", "cause"), [("a b c Total", "line 5.*total"), ("a #b c d", "line 3.*comment")])
def test_a_row_that_may_not_be_data(labels, cause, saved):
    rows = "".join(f"{label},{x},{y}\n" for label, x, y in zip(labels.split(), XS, YS))
    with pytest.raises(ep.InputError, match=cause):
        ep.fit("x", "y", data=saved("id,x,y\n" + rows))


def test_a_spreadsheets_error_among_labels_is_no_comment(saved):
    rows = "".join(f"a,{k},{k % 7}\n" for k in range(600))
    assert ep.fit("x", "y", data=saved(f"id,x,y\n{rows}#N/A,1,2\n")).rows_used == 601


def test_the_decimal_mark_of_text_leaves_a_spreadsheets_numbers_alone(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet().write_column("A1", ["y", 1.125, "2,125", 3.125])
    assert list(ep.fit(data=tmp_path / "t.xlsx", decimal=",").coefficients) == [sp.Rational(9, 8), 1]


def test_months_are_dates_and_not_fractions(saved):
    assert ep.fit(data=saved("month,y\n12/2023,0\n1/2024,31\n")).coefficients[1] == 1


def test_no_header(saved):
    assert ep.fit(data=saved(CLEAN[4:])).coefficients == EXPECTED
    assert ep.fit(1, 2, data=saved("1 9\n" + CLEAN[4:]), skip=1).coefficients == EXPECTED
    assert ep.fit(data=saved("y\n2\n\n2\nNA\n4\n")).coefficients == ep.fit([0, 1, 3], [2, 2, 4]).coefficients


def test_frames_streams_parquet_and_spreadsheets(tmp_path):
    columns = {"x": XS, "y": list(map(float, YS))}
    pl.DataFrame(columns).write_parquet(tmp_path / "t.parquet")
    decimals = pl.DataFrame({"x": XS, "y": list(map(Decimal, YS))})
    nullable = pd.DataFrame({"x": [*XS, None], "y": [*YS, "1"]}).convert_dtypes()
    for data in (
        pd.DataFrame(columns),
        pl.DataFrame(columns),
        decimals,
        nullable,
        io.StringIO(CLEAN),
        tmp_path / "t.parquet",
    ):
        assert ep.fit("x", "y", data=data).coefficients == EXPECTED
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        page, day = book.add_worksheet(), book.add_format({"num_format": "dd/mm/yyyy"})
        page.write("B2", "A title")
        page.write_row("B4", ["day", "y"])
        page.write_column("B5", [datetime.date(2024, 1, k) for k in (1, 2)], day)
        page.write_column("C5", [0.123456789012345, 1e-12])
    first, second = sp.Rational("0.123456789012345"), sp.Rational("1e-12")
    assert list(ep.fit(data=tmp_path / "t.xlsx").coefficients) == [first, second - first]


@pytest.mark.parametrize(
    "late", ["0.123456789012", "0.30000000000000004", "1e-400", "-9.999999999999999999e+05", "1/3", "1" * 50]
)
def test_no_scale_is_guessed_from_the_first_rows(late, saved, monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK", 3000)
    r = random.Random(0)
    ys = [f"{r.randint(-99, 99) / 10}" for _ in range(900)] + [late]
    found = ep.fit("x", "y", degree=0, data=saved("x,y\n" + "".join(f"1,{y}\n" for y in ys)))
    assert found.coefficients[0] == sum(map(Fraction, ys)) / len(ys)
    assert sum(found.residuals) == 0


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-02-28", "2024-03-01", "2024-03-02"),
        ("28/02/2024", "01/03/2024", "02/03/2024"),
        ("2/28/24", "3/1/24", "3/2/24"),
        ("28.02.2024", "1.3.2024", "2.3.2024"),
        ("28-Feb-2024", "1 March 2024", '"Mar 2, 2024"'),
        ("2024-02-28T00:00:00Z", "2024-03-01 01:00+01:00", "2024/03/02 12:00 AM"),
    ],
)
def test_dates_become_days_since_a_stated_origin(dates, saved):
    found = ep.fit(data=saved("day,y\n" + "".join(f"{d},{y}\n" for d, y in zip(dates, (1, 5, 7)))))
    assert list(found.coefficients) == [1, 2] and "2024-02-28" in found.summary().text()


def test_a_hint_settles_what_is_ambiguous(saved):
    assert ep.fit(data=saved("d,y\n01/02/2024,0\n01/03/2024,29\n"), dates="dmy").coefficients[1] == 1
    assert ep.fit(data=saved("x\ty\n0\t0\n1\t1,250\n"), decimal=".").coefficients[1] == 1250
    assert ep.fit(data=saved("y\n1,5\n2,5\n"), decimal=",").coefficients[0] == sp.Rational(3, 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("-1.25", "1.2x"), r"table.csv, line 3, column 'y': cannot read '1.2x'"),
        (CLEAN.replace("2.5", "oops"), "line 2, column 'y'"),
        (CLEAN[4:].replace("2.5", "2.5x"), "line 1"),
        ("# note\n\n" + CLEAN + "\n6,inf\n", "line 9"),
        ('n,x,y\n"a\nb",1,2\nc,2,3\nd,3,?!\n', "line 5"),
        (CLEAN.replace("2.5", "2,5"), "line 2, column 3"),
        (CLEAN + "6,1,,5\n", "line 6, column 3"),
        ("x y\n1 2\n3\n4 5\n6 7\n", "line 3.* which is missing"),
        (CLEAN + '6,"7\n8,9\n', "line 6.*quotation"),
        ("x\ty\n1\t1,250\n2\t3\n", "thousands"),
        ("x;y\n1;1,5\n2;1.250\n", "thousands"),
        ("x;y\n1;1.200\n2;950\n", "thousands"),
        ("x,y\n11/23,1\n12/23,2\n", "fractions or dates"),
        ("y\n1,5\n2,5\n", "decimal marks"),
        ("d,y\n01/02/2024,1\n01/03/2024,2\n", "ambiguous date"),
        ("d,y\n2024-01-01,1\n2024-02-30,2\n", "line 3.*date"),
        ("a,b,c\n1,2,3\n", "which columns.*'a', 'b', 'c'"),
        ("x,y\n", "no rows"),
        ("", "empty"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_what_cannot_be_read_is_named(content, cause, saved):
    with pytest.raises(ep.InputError, match=cause):
        ep.fit(data=saved(content))


def test_an_unknown_column_lists_the_known_ones(saved):
    with pytest.raises(ep.InputError, match="no column 'z'; it has 'x', 'y'"):
        ep.fit("x", "z", data=saved(CLEAN))


def test_a_formula_of_a_column_as_the_response(saved):
    found = ep.fit("t", "log(Size (%))", data=saved("t,Size (%)\n0,1\n1,2\n2,4\n"))
    assert list(found.coefficients) == [0, sp.log(2)]


def test_residuals_from_a_file_that_has_changed_are_refused(saved):
    rows = [f"{k},{k * k}\n" for k in range(200)]
    found = ep.fit(data=saved("".join(rows)))
    saved("".join(rows).replace("49", "48"))
    with pytest.raises(ep.VerificationError, match="changed"):
        _ = found.residuals


@pytest.mark.parametrize(
    "content",
    [
        "1,0.5\n2,3\n",
        "1;0,5\r\n2;3",
        "1 1/2\n2 sqrt(9)\n",
        "1 .5; 2 3",
        "A = [1 0.5\n2 3];",
        "My matrix\nleft,right\n1,.5\n2,3",
        ",u,vv\n0,1,.5\n1,2,3",
    ],
)
def test_a_matrix_in_a_file(content, saved):
    assert ep.pinv(saved(content)).pinv == sp.Matrix([[1, sp.S.Half], [2, 3]]).inv()


@pytest.mark.parametrize(
    ("content", "cause"),
    [("a,b\n1,2\n3,4\n", "header or a row"), ("1,2\n3,\n5,6\n", "missing"), ("1,2\n3,4\ntotal,6\n", "total")],
)
def test_a_matrix_file_is_never_guessed_at(content, cause, saved):
    with pytest.raises(ep.InputError, match=cause):
        ep.pinv(saved(content))


ROWS = CLEAN[4:]
NOTED = {
    "footer": (
        CLEAN + "\nSource: Example Office\nUpdated 2024-01-01\n",
        "line 7 .“Source: Example Office”., is a footer",
    ),
    "footer at once": (CLEAN + "Source: Example Office\n", "is a footer"),
    "padded footer": (CLEAN + ",\nAll values are provisional,\n", "is a footer"),
    "total below": (CLEAN + "\nTotal,1012.375\n", "is a footer"),
    "second table": (CLEAN + "\nSummary\na,b,c\n1,2,3\n4,5,6\n", "is another table"),
    "second table alike": (CLEAN + "\n\nu,v\n" + ROWS + "9,9\n", "is another table"),
    "spaced footer": (CLEAN.replace(",", " ") + "\nPrinted by the rig on Monday\n", "is a footer"),
    "preamble": ("Rig,4\nGain,2.5\nRate,100\n\n" + CLEAN, "passed over above the rows: line 1 .“Rig,4”"),
    "settings with a header": ("Setting,Value\nGain,2\nRate,100\n\n" + CLEAN, "line 5 is the header"),
    "long preamble": ("".join(f"key{k} = {k}\n" for k in range(700)) + CLEAN, "697 more"),
    "dated title": ("May 2024\n" + CLEAN, "line 2 is the header"),
    "comments": (CLEAN.replace("\n2,", "\n# 9,9\n\n2,"), "1 blank line and 1 comment"),
    "units": (CLEAN.replace("y\n", "y\n[s],[m]\n"), "line 1 is the header"),
    "stated separator": ("sep=,\n" + CLEAN, "line 2 is the header"),
    "no header": (ROWS, "there is no header"),
    "printed by R": (
        "  x        y\n" + "".join(f"{k} {row}\n" for k, row in enumerate(ROWS.replace(",", " ").splitlines(), 1)),
        "labels the rows",
    ),
    "written by R": (
        '"x" "y"\n' + "".join(f'"{k}" {row}\n' for k, row in enumerate(ROWS.replace(",", " ").splitlines(), 1)),
        "labels the rows",
    ),
    "written by pandas": (",x,y\n" + "".join(f"{k},{row}\n" for k, row in enumerate(ROWS.split())), "labels the rows"),
    "percent": (CLEAN.replace("5\n", "5%\n").replace("7", "7 %"), r"y \(%\)"),
    "currency": ('x,y\n1,$2.50\n2,-$1.25\n3,"$1,004.125"\n5,7\n', r"y \(\$\)"),
    "euros": ("x;y\n1;2,50 €\n2;- 1,25 €\n3;1.004,125 €\n5;7 €\n", "the decimal mark is a comma"),
    "marks for missing": (CLEAN + "6,***\n7,..\n8,--\n", "3 rows with a missing value"),
    "separators in cells": ('x,y,note\n1,2.5,a;b|c\n2,-1.25,d;e|f\n3,1004.125,"g\n\n# h"\n5,7,#i;j\n', "commas"),
    "numbered labels": (
        "id,x,y\n" + "".join(f"{label},{row}\n" for label, row in zip(("a", "#2", "#ff8800", "d"), ROWS.split())),
        "commas",
    ),
}


def said(result):
    return " ".join(result.derivation(detail="answer").text().split())


@pytest.mark.parametrize("name", NOTED)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_what_is_passed_over_is_on_the_page(name, newline, saved):
    content, note = NOTED[name]
    found = ep.fit(data=(path := saved(content.replace("\n", newline))))
    assert found.coefficients == EXPECTED and re.search(note, said(found)) and str(path.parent) not in said(found)
    assert name == "no header" or ep.fit("x", "y", data=path).coefficients == EXPECTED


@pytest.mark.parametrize("chunk", [37, 64, 101, 500])
@pytest.mark.parametrize("ending", ["\nSource: us\n", "Source: us\nand no one else\n", "\nu,v,w\n1,2,3\n"])
def test_a_table_ends_in_the_same_place_wherever_its_chunks_do(chunk, ending, saved, monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK", chunk)
    monkeypatch.setattr(delimited, "TAIL", 40)
    for count in range(40, 52):
        found = ep.fit(
            data=saved("x,y\n" + "".join(f"{k},{3 * k}\n" + "\n" * (k % 9 == 0) for k in range(count)) + ending)
        )
        assert (found.rows_used, found.rows_left_out, list(found.coefficients)) == (count, 0, [0, 3])


@pytest.mark.parametrize(
    ("content", "cause", "option", "coefficients"),
    [
        ("land,2019,2020\nA,1,3\nB,2,5\n", "header of years", {"header": True}, [1, 2]),
        ("2019,2020\n1,2\n3,4\n", "header of years", {"header": False}, [1, 1]),
        ("0,1\n1.0,3.0\n2.0,5.0\n", "pandas", {"header": True}, [1, 2]),
        ("day,y\n20240131,1\n20240201,3\n", "date or a number", {"dates": "ymd"}, [1, 2]),
        ("day,y\n20240131,1\n20240201,71\n", "date or a number", {"decimal": "."}, [-20240130, 1]),
        ("date,y\n45306,1\n45306.5,2\n", "date or a number", {"dates": "ymd"}, [1, 2]),
        ("x y\n1 1 3\n2 2 5\n3 3 7\n", "R has numbered", {"header": True}, [1, 2]),
        ("x,y\n1,3\n2,bdl\n3,7\n", "missing=", {"missing": ["bdl"]}, [1, 2]),
        ("x;°C\n1;3\n2;5\n".encode("cp1252"), "encoding=", {"encoding": "cp1252"}, [1, 2]),
        ("x\ty\n1\t3\n2\t5\n".encode("utf-16"), "utf-16", {"encoding": "utf-16"}, [1, 2]),
    ],
)
def test_a_refusal_names_the_option_that_decides(content, cause, option, coefficients, saved):
    with pytest.raises(ep.InputError, match=cause):
        ep.fit(data=saved(content))
    assert list(ep.fit(data=saved(content), **option).coefficients) == coefficients


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (CLEAN + "\n" + CLEAN, {}, "repeats the header"),
        (CLEAN + "\n" + CLEAN, {"x": "x", "y": "y"}, "repeats the header"),
        (CLEAN + "\nsecond\n6,1\n", {}, "only interrupt it"),
        (CLEAN + "oops\n", {}, "cannot read 'oops'"),
        (CLEAN + "\n1O,7\n", {}, "cannot read '1O'"),
        (CLEAN + "########,7\n", {}, "cannot read '########'"),
        (CLEAN.replace("1,2.5", "####,2.5"), {}, "cannot read '####'"),
        ("x y\n1 2\n##### 3\n3 4\n", {}, "cannot read '#####'"),
        ("x,y\n1,5%\n2,0.07\n", {}, "write them alike"),
        ("x,y\n1,$5\n2,€7\n", {}, "write them alike"),
        ("t,y\n06:00,1\n7,2\n", {}, "as a time"),
        (CLEAN, {"dates": "ymd"}, "no predictor"),
        (CLEAN, {"encoding": "rot13"}, "encoding: expected"),
        ("t,T\n1,2\n2,4\n", {"x": "t", "y": "T/t"}, "one column alone"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, "binary file"),
    ],
)
def test_what_is_not_guessed_at(content, options, cause, saved):
    with pytest.raises(ep.InputError, match=cause):
        ep.fit(data=saved(content), **options)


@pytest.mark.parametrize(
    "content",
    [
        "t,y\n0:00,1\n6:00 AM,2\n6:00 pm,4\n",
        "t,y\n00:00:00,1\n06:00:00.000,2\n42:00:00,8\n",
        "date time y\n2024-02-29 00:00 1\n2024-02-29 06:00 2\n2024-03-01 00:00 5\n",
        "when y\n2024-02-29 00:00 1\n2024-02-29 06:00 2\n2024-03-01 00:00 5\n",
        "02/29/2024 12:00 AM 1\n02/29/2024 06:00 PM 4\n03/01/2024 12:00 AM 5\n",
        "Date;Time;y\n29.02.2024;00:00;1\n29.02.2024;06:00;2\n01.03.2024;00:00;5\n",
    ],
)
def test_times_are_days(content, saved):
    assert list(ep.fit(data=saved(content)).coefficients) == [1, 4]


def test_columns_that_differ_only_in_case(saved):
    path = saved("t,T,y\n1,2,0\n2,4,0\n3,8,1\n")
    assert list(ep.fit("t", "log(T)", data=path).coefficients) == [0, sp.log(2)]
    assert ep.fit(["T", "t"], "y", data=path, basis="T").function == sp.Symbol("x1") * sp.Rational(8, 84)


@pytest.mark.parametrize("pack", [gzip, bz2, lzma])
def test_a_packed_file(pack, saved):
    name = "t.csv." + {gzip: "gz", bz2: "bz2", lzma: "xz"}[pack]
    assert ep.fit(data=saved(pack.compress(CLEAN.encode()), name)).coefficients == EXPECTED
    assert ep.pinv(saved(pack.compress(b"2 0\n0 1"), name)).pinv == sp.diag(sp.S.Half, 1)
    with pytest.raises(ep.InputError, match="cannot read"):
        ep.fit(data=saved(pack.compress(CLEAN.encode())[:-9], name))


def workbook(path, sheets, hidden=()):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            page = book.add_worksheet(name)
            page.hide() if name in hidden else page.activate()
            for i, row in enumerate(rows):
                for j, cell in enumerate(row):
                    if isinstance(cell, str) and cell.startswith("#"):
                        page.write_formula(i + 1, j + 2, "=1/0", None, cell)
                    elif isinstance(cell, datetime.timedelta):
                        page.write(
                            i + 1, j + 2, cell / datetime.timedelta(1), book.add_format({"num_format": "[h]:mm"})
                        )
                    else:
                        page.write(i + 1, j + 2, cell)
    return path


def line(slope, names="xy"):
    return [list(names), *([k, slope * k] for k in (1, 2, 3))]


def test_the_sheet_of_a_workbook(tmp_path):
    sheets = {"old": line(9), "About": [["Read me first"]], "one": line(1), "two": line(2, "uv")}
    path = workbook(tmp_path / "t.xlsx", sheets, hidden=["old"])
    for options, slope in (({}, 1), ({"x": "u", "y": "v"}, 2), ({"sheet": "OLD"}, 9), ({"sheet": 4}, 2)):
        assert ep.fit(data=path, **options).coefficients[1] == slope
    assert "the sheet is “one”, and not “old”, “About”, “two”; line 2 is the header" in said(ep.fit(data=path))
    with pytest.raises(ep.InputError, match="no sheet '5'; it has 'old'"):
        ep.fit(data=path, sheet=5)
    with pytest.raises(ep.InputError, match="say sheet="):
        ep.fit(data=workbook(path, {"About": [["Version", 2], ["Year", 24]], "one": line(1)}))


def test_the_cells_of_a_workbook(tmp_path):
    path, days = tmp_path / "t.xlsx", [-1, 0, 59, 61, 500]
    durations = [[datetime.timedelta(k, hours=6), 4 * k] for k in days]
    assert list(ep.fit(data=workbook(path, {"s": durations})).coefficients) == [-1, 4]
    assert ep.fit(data=workbook(path, {"s": [*line(2), ["#N/A", "#N/A"], [True, 2]]})).rows_left_out == 1
    with pytest.raises(ep.InputError, match="line 6, column 'x': cannot read '#REF!'"):
        ep.fit(data=workbook(path, {"s": [*line(2), ["#REF!", "#REF!"], [5, 10]]}))


@pytest.mark.parametrize(
    ("content", "options", "rows"),
    [
        ("ln(2) ln(3)\n1 2\n", {}, "ln(2) ln(3); 1 2"),
        ("½,¼\n1,2\n", {}, "1/2 1/4; 1 2"),
        ("1 2\na b\n3 4\n", {}, "1 2; a b; 3 4"),
        ("1 t1\n1 t2\n", {}, "1 t1; 1 t2"),
        ("a b\n1 2\n", {"header": False}, "a b; 1 2"),
        ("a b\n1 2\n", {"header": True}, "1 2"),
        ("0,1\n1,0\n", {"header": False}, "0 1; 1 0"),
        ("0 1\n1 0\n", {}, "0 1; 1 0"),
        (",0,1\n0,1.5,2\n1,3,4\n", {}, "1.5 2; 3 4"),
        ('"","V1","V2"\n"1",1.5,2\n"2",3,4\n', {}, "1.5 2; 3 4"),
        ("  left right\nr1 1.5 2\nr2 3 4\n", {}, "1.5 2; 3 4"),
        ("# Created by Octave\n# name: A\n# type: matrix\n# rows: 2\n# columns: 2\n 1 2\n 3 4\n\n\n", {}, "1 2; 3 4"),
        ("% MATLAB\nA =\n\n   1.0e+03 *\n\n    0.0010    0.0020\n", {}, "1 2"),
        ("1,250\t2\n3\t4\n", {"decimal": "."}, "1250 2; 3 4"),
        ("sep=;\n1;2\n3;4\n", {}, "1 2; 3 4"),
        ("%%MatrixMarket matrix array real skew-symmetric\n% note\n2 2\n0.1\n", {}, "0 -0.1; 0.1 0"),
        ("%%MatrixMarket matrix coordinate complex hermitian\n2 2 2\n1 1 3 0\n2 1 1 2\n", {}, "3 1-2i; 1+2i 0"),
        ("%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n", {}, "0 1"),
    ],
)
def test_no_row_of_a_matrix_file_is_lost_or_gained(content, options, rows, saved):
    assert ep.pinv(saved(content, "A.txt"), **options).pinv == ep.pinv(rows).pinv


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("t1 t2\n1 2\n", "header or a row"),
        ("cos(t) sin(t)\n1 2\n", "header or a row"),
        ("0,1,2\n4,5,6\n", "header or a row"),
        ("3\n1 2 3\n4 5 6\n", "title or a row"),
        ("1 2\n3 4\n\nleft right\n5 6\n", "another matrix"),
        ("1 2\n3 4\n\na b\n", "another matrix"),
        ("# name: A\n# type: matrix\n1 2\n\n# name: B\n# type: matrix\n3 4\n", "variables 'A', 'B'"),
        ("# name: A\n# type: sparse matrix\n1 1 5\n", "sparse"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 5\n", "header says 2"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n3 1 5\n", "no place"),
        ("%%MatrixMarket matrix coordinate real general\n99999 99999 0\n", "limit"),
    ],
)
def test_a_matrix_file_that_can_be_read_in_two_ways(content, cause, saved):
    with pytest.raises(ep.InputError, match=cause):
        ep.pinv(saved(content, "A.txt"))


@pytest.mark.parametrize("name", ["Duration", "Sunrise"])
def test_a_time_beside_a_date_is_only_part_of_it_if_its_name_says_so(name, saved):
    content = f"Date,{name},y\n2024-01-01,0:30,1\n2024-01-02,25:45,3\n2024-01-03,0:10,5\n"
    assert list(ep.fit("Date", "y", data=saved(content)).coefficients) == [1, 2]
    assert list(ep.fit(data=saved("Date,Time\n2024-01-01,6:00\n2024-01-02,12:00\n")).coefficients * 4) == [1, 1]


@pytest.mark.parametrize(
    "content",
    [
        "x y\n1,5 4,0\n2,5 6,0\n3,5 8,0\n",
        "Sample A\n2024-01-05,10:30\nx,y\n1,3\n2,5\n3,7\n",
        "Logger 7\n100,0.5\n\nx,y\n1,3\n2,5\n3,7\n",
        " x | y\n---+---\n 1 | 3\n 2 | 5\n(2 rows)\n",
        "x,y\r\n1,3\r\n2,5\r\n\x1a",
        "Monat;y\n11.2023;1,0\n12.2023;61,0\n01.2024;123,0\n",
        '"1" 1 3\n"2" 5 11\n"3" 2 5\n',
    ],
)
def test_the_line_1_plus_2x_as_other_programs_save_it(content, saved):
    assert list(ep.fit(data=saved(content)).coefficients) == [1, 2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Sample,450,600\nA,1,3\nB,2,5\n", "header of numbers"),
        (",450,600\nA,1,3\nB,2,5\n", "header of numbers"),
        (repr(pd.DataFrame({"x": range(100), "y": range(100)})), "leaves entries out"),
        ("x,y\n<0.5,<LOD\n1,3\n2,5\n", "cannot read '<0.5'"),
        ("year,y\n2009-10,1\n2010-11,2\n2011-12,4\n", "span of two years"),
        ("k,x,y\nTotal,3,8\na,1,3\nb,2,5\n", "a total"),
        ("k,x,y\na,1,3\nSubtotal,1,3\nb,2,5\nc,3,7\nd,4,9\ne,5,0\n", "a total"),
    ],
)
def test_what_is_no_point_is_not_fitted(content, cause, saved):
    with pytest.raises(ep.InputError, match=cause):
        ep.fit(data=saved(content))


def test_a_total_in_a_frame_is_not_fitted():
    frame = pd.DataFrame({"k": ["a", "b", "All"], "x": [1, 2, 3], "y": [3, 5, 8]})
    for data in (frame, frame.set_index("k")):
        with pytest.raises(ep.InputError, match="row 3.*a total"):
            ep.fit("x", "y", data=data)


@pytest.mark.parametrize("placeholder", [0, ""])
def test_a_formula_that_was_never_calculated(placeholder, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        page = book.add_worksheet()
        for i, row in enumerate(line(2)):
            page.write_row(i, 0, row)
        page.write_formula(4, 0, "=A4+1", None, placeholder)
        page.write_formula(4, 1, "=2*A5", None, placeholder)
    with pytest.raises(ep.InputError, match="line 5.*never calculated"):
        ep.fit(data=path)
    with pytest.raises(ep.InputError, match="line 5.*never calculated"):
        ep.pinv(path, header=True)
