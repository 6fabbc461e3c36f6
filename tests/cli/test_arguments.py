"""Options that could be dropped or misread without a word."""

import pytest

import exactproj as ep
from exactproj.cli import main

DATED = "day,y\n2024-01-01,0\n2024-01-02,2\n2024-01-04,6\n"
CITIES = "city,x,y\nNew York,1,3\nNew York,2,5\nOslo,1,10\nOslo,3,14\n"


@pytest.mark.parametrize(
    ("table", "model", "words", "values"),
    [
        (DATED, "y ~ day", ["2024-01-05 12:00"], ["2024-01-05 12:00"]),
        (CITIES, "y ~ city", ["New York", "Oslo"], ["New York", "Oslo"]),
        (CITIES.replace("Oslo", '"Paris, Texas"'), "y ~ city", ["Paris, Texas"], ["Paris, Texas"]),
        (CITIES, "y ~ city + x", ["New York, 10"], [["New York", 10]]),
        (CITIES, "y ~ city + x", ["Oslo 10", "Oslo 20"], [["Oslo", 10], ["Oslo", 20]]),
        ("x,y\n0,0\n1,1\n", "y ~ x", ["sqrt(49)", "1 + 10"], [7, 11]),
        ("x,y\n0,0\n1,1\n", "y ~ x", ["7 11"], [7, 11]),
    ],
)
def test_a_point_is_cut_only_between_its_values(table, model, words, values, tmp_path, capsys):
    (path := tmp_path / "data.csv").write_text(table)
    assert main(["fit", str(path), "--formula", model, "--detail", "answer", "--at", *words]) == 0
    expected = ep.fit(data=path, formula=model).derivation(detail="answer", at=values)
    assert capsys.readouterr().out == expected.text()


def test_a_key_has_the_format_of_its_own_name(tmp_path):
    sheet, key = tmp_path / "sheet.tex", tmp_path / "key.html"
    assert main(["exercises", "solve", "--count", "1", "-o", str(sheet), "--key", str(key)]) == 0
    assert "documentclass" in sheet.read_text("utf-8") and key.read_text("utf-8").startswith("<!doctype")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["solve", "1; 1", "1 3", "--check", "x_hat=2", "-o", "unwritten.txt"], "leave out -o"),
        (["projector", "1 1; 1 2; 1 3", "--dimension", "7"], "have 3 entries"),
        (["projector", "x + y = 0", "--dimension", "0"], "whole number from 1"),
        (["pinv", "absent.xlsm"], "No such file"),
        (["pinv", "1/-2x"], "(1/2)x"),
    ],
)
def test_what_cannot_be_honoured_is_refused(words, cause, capsys):
    assert main(words) == 2 and cause in capsys.readouterr().err
