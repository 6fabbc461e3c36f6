"""Files as people save them give the result of the clean one, or a message with the cause."""

import datetime
import io
import random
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
