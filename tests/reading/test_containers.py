"""A number means the same in every container."""

import datetime
import json
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
import sympy as sp
import xlsxwriter

import exactproj as ep
from exactproj.cli import main

VALUES = [0.1, 1 / 3, -2.5, 1e-7]
COLUMNS = {
    "list": list,
    "array": np.array,
    "objects": lambda v: np.array(v, object),
    "masked": np.ma.array,
    "pandas": pd.Series,
    "nullable": lambda v: pd.Series(v, dtype="Float64"),
    "category": lambda v: pd.Series(v, dtype="category"),
    "sparse series": lambda v: pd.Series(pd.arrays.SparseArray(v)),
    "polars": pl.Series,
    "mpmath": lambda v: list(map(mpmath.mpf, v)),
    "sparse": lambda v: scipy.sparse.csr_array([[x] for x in v]),
}


def entries(column, **options):
    """As a matrix holds them, as a fit to values does, and as a fit to a frame does."""
    size = len(VALUES)
    yield list(ep.solve(np.eye(size), column, **options).x_hat)
    yield list(ep.fit(np.eye(size), column, intercept=False, **options).coefficients)
    if not scipy.sparse.issparse(column):
        data = {**{f"u{j}": row for j, row in enumerate(np.eye(size))}, "y": column}
        yield list(ep.fit(list(data)[:-1], "y", data=data, intercept=False, **options).coefficients)


@pytest.mark.parametrize("name", COLUMNS)
def test_floats(name):
    for found in entries(COLUMNS[name](VALUES)):
        assert found == list(map(sp.Rational, ("1/10", "1/3", "-5/2", "1e-7")))
    for found in entries(COLUMNS[name](VALUES), floats="binary"):
        assert found == list(map(Fraction, VALUES))


@pytest.mark.parametrize(
    "wrap", [np.asarray, np.ma.array, pd.Series, pl.Series, lambda v: pd.Series(v, dtype="Float32")]
)
def test_single_precision_is_not_widened(wrap):
    for found in entries(wrap(np.float32([0.1, 0.3, 0.9, 7]))):
        assert found == list(map(sp.Rational, ("0.1", "0.3", "0.9", "7")))
    A = np.float32([[0.1, 0.3], [0.3, 0.9]])
    assert ep.pinv(pd.DataFrame(A)).rank == ep.pinv(pl.DataFrame(A)).rank == 1


@pytest.mark.parametrize("floats", ["decimal", "binary"])
def test_files_agree_with_lists(floats, tmp_path, saved):
    with xlsxwriter.Workbook(tmp_path / "v.xlsx") as book:
        book.add_worksheet().write_column(0, 0, [0.1, 0.333, -2.5, 1.5e-7])
    np.save(tmp_path / "v.npy", [0.1, 0.333, -2.5, 1.5e-7])
    pl.DataFrame({"v": [0.1, 0.333, -2.5, 1.5e-7]}).write_parquet(tmp_path / "v.parquet")
    saved("0.1\n0.333\n-2.5\n1.5e-7\n", "v.txt")
    truth = ep.fit(None, [0.1, 0.333, -2.5, 1.5e-7], degree=3, floats=floats).coefficients
    assert ep.fit(None, "0.1 0.333 -2.5 1.5e-7", degree=3, floats=floats).coefficients == truth
    for path in tmp_path.iterdir():
        assert ep.fit(data=path, degree=3, floats=floats).coefficients == truth
        assert ep.fit(None, path, degree=3, floats=floats).coefficients == truth


def test_binary_floats_in_the_command_and_a_problem_file(saved, capsys):
    assert main(["solve", "1", "0.1", "--floats", "binary", "--format", "json"]) == 0
    sheet = ep.sheet(saved('version = 1\n[[problem]]\nA = [1]\nb = [0.1]\nfloats = "binary"', "s.toml"))
    for answer in (json.loads(capsys.readouterr().out)["answer"], json.loads(sheet.json())["problems"][0]["answer"]):
        assert answer["x_hat"] == [str(Fraction(0.1))]


def test_mpmath_numbers_keep_their_digits():
    with mpmath.workdps(40):
        tenth, close = mpmath.mpf("0.1"), 1 + mpmath.mpf(2) ** -100
    assert ep.solve([[1]], [tenth]).x_hat[0] == sp.Rational(1, 10) and ep.pinv([[1, 1], [1, close]]).rank == 2
    assert ep.solve([[1]], [close], floats="binary").x_hat[0] == 1 + sp.Rational(1, 2**100)


@pytest.mark.parametrize("rows", [4, 500])
@pytest.mark.parametrize("kind", ["f4", "f8", "i8", "u1"])
def test_what_is_masked_or_marked_is_missing(rows, kind):
    x, y = np.arange(rows) % 100, (2 * (np.arange(rows) % 100)).astype(kind)
    y[1] = 255
    for found in (
        ep.fit(x, np.ma.masked_equal(y, 255)),
        ep.fit(x, y, missing=[255]),
        ep.fit(data={"x": x, "y": y}, missing=255),
        ep.fit(data={"x": x, "y": np.ma.masked_equal(y, 255)}),
    ):
        assert (list(found.coefficients), found.rows_left_out) == ([0, 2], 1)
    with pytest.raises(ep.InputError, match="entry 2"):
        ep.solve(x, np.ma.masked_equal(y, 255))


DAYS = np.array(["2021-03-01", "2021-03-02", "NaT", "2021-03-11"], "datetime64[D]")
TIMES = [
    *(DAYS.astype(f"datetime64[{unit}]") for unit in ("D", "h", "s", "ms", "ns")),
    *((DAYS - DAYS[0]).astype(f"timedelta64[{unit}]") for unit in ("D", "m", "ns")),
    DAYS.tolist(),
    (DAYS - DAYS[0]).tolist(),
    pd.Series(DAYS),
    pd.Series(DAYS).dt.to_period("D"),
    pd.Series(DAYS).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
    pd.Series(DAYS - DAYS[0]),
    pl.Series(DAYS),
    pl.Series((DAYS - DAYS[0]).astype("timedelta64[us]")),
]


@pytest.mark.parametrize("x", TIMES, ids=lambda x: f"{type(x).__name__} {getattr(x, 'dtype', '')}")
def test_times_of_every_kind_are_days(x):
    for found in (ep.fit(x, [5, 7, 0, 25]), ep.fit(data={"x": x, "y": [5, 7, 0, 25]})):
        assert (list(found.coefficients), found.rows_left_out) == ([5, 2], 1)
        assert list(found.predict(x[:2])) == [5, 7]


def test_nanoseconds_are_kept():
    x = np.array([0, 1, 2], "datetime64[ns]") + np.timedelta64(19_000, "D")
    for found in (ep.fit(x, [0, 1, 2]), ep.fit(data={"x": x, "y": [0, 1, 2]})):
        assert list(found.coefficients) == [0, 86_400 * 10**9]
    assert list(ep.fit([datetime.time(6), datetime.time(18)], [1, 3]).coefficients) == [0, 4]


def test_truth_values_with_gaps():
    x = pd.Series([True, None, False, True], dtype="boolean")
    for found in (ep.fit(x, [5, 0, 2, 7]), ep.fit(data=pd.DataFrame({"x": x, "y": [5, 0, 2, 7]}))):
        assert list(found.coefficients) == [2, 4]


def test_an_index_of_dates_is_the_predictor_unless_another_is():
    frame = pd.DataFrame({"mass": [5, 7, 25]}, index=pd.to_datetime(["2021-03-01", "2021-03-02", "2021-03-11"]))
    for found in (ep.fit(data=frame), ep.fit(y="mass", data=frame), ep.fit(None, frame["mass"])):
        assert list(found.coefficients) == [5, 2]
    assert "the index is not used" in ep.fit(data=frame.assign(cost=[1, 2, 4])).summary().text()


def test_rows_with_different_labels_are_not_paired():
    frame = pd.DataFrame({"u": [1, 2, 3], "v": [9, 7, 5]})
    other = frame["v"].sort_values()
    for call in (ep.fit, ep.solve, lambda u, v: ep.project(v, u), lambda u, v: ep.fit(data={"u": u, "v": v})):
        with pytest.raises(ep.InputError, match="different indexes"):
            call(frame["u"], other)


def test_predict_goes_by_name():
    frame = pd.DataFrame({"a": [0, 1, 0, 1], "b": [0, 0, 1, 1], "y": [0, 1, 10, 11]})
    for found in (ep.fit(["a", "b"], "y", data=frame), ep.fit(frame[["a", "b"]], frame["y"])):
        for points in (frame[["y", "b", "a"]], pl.DataFrame({"b": [0, 0, 1, 1], "a": [0, 1, 0, 1]})):
            assert list(found.predict(points)) == [0, 1, 10, 11]
        assert list(found.predict({"b": 2, "a": 1})) == [21] and found.predict(frame.iloc[1, ::-1]) == 1
        with pytest.raises(ep.InputError, match="needs the columns 'a', 'b'"):
            found.predict(frame[["a", "y"]])


@pytest.mark.parametrize(
    ("dates", "options"),
    [
        (["2024-10-11", "2024-10-12", "NA", "2024-10-14"], {}),
        (["10/11/2024", "10/12/2024", None, "10/14/2024"], {}),
        (["11 Oct 2024", "12 Oct 2024", "", "14 Oct 2024"], {}),
        ([20241011, 20241012, None, 20241014], {"dates": "ymd"}),
    ],
)
def test_dates_in_a_list_are_those_of_a_table_and_no_arithmetic(dates, options):
    y = [1, 3, 0, 7]
    for found in (ep.fit(dates, y, **options), ep.fit(data={"x": dates, "y": y}, **options)):
        assert (list(found.coefficients), found.predict("2024-10-15")) == ([1, 2], 9)


def test_a_date_is_no_number_elsewhere():
    with pytest.raises(ep.InputError, match="looks like a date"):
        ep.fit([1, 2, 3], [3, 5, 7]).predict("2024-10-11")
    assert list(ep.fit(["1/2000", "1/1000"], [1, 2]).coefficients) == [0, 2000]


def test_the_page_says_what_became_of_a_zone_and_an_index():
    times, y = pd.date_range("2024-01-01", periods=3, tz="Asia/Tokyo"), [1, 3, 5]
    tables = ({"t": times, "y": y}, {"t": list(map(str, times)), "y": y}, pd.DataFrame({"y": y}, times))
    for found in (ep.fit(times, y), ep.fit(list(map(str, times)), y), *(ep.fit(data=table) for table in tables)):
        assert "UTC" in found.summary().text()
    assert "index of y is not used" in ep.fit(None, pd.Series(y, [10, 20, 30])).summary().text()
