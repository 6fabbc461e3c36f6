import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import exactproj as ep
from exactproj.cli import main
from exactproj.cli.arguments import commands

LINE = ["1 1; 1 2; 1 3", "2 2 4"]
PROGRAM = [sys.executable, "-m", "exactproj"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def answer(capsys, *words):
    assert main([*words, "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)["answer"]


@pytest.mark.parametrize("command", commands())
def test_the_example_in_each_help_runs(command, capsys):
    Path("problems.toml").write_text('version = 1\n[[problem]]\nA = "1"\nb = "2"')
    Path("quiz.toml").write_text("version = 1\n[[problem]]")
    Path("answers.csv").write_text("version,1\n1,2 3")
    assert main(["solve", *LINE, "-o", "line.json"]) == 0
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert main(shlex.split(capsys.readouterr().out.splitlines()[-1])[1:]) == 0


def test_json_has_the_answer(capsys):
    found = answer(capsys, "solve", *LINE)
    assert (found["x_hat"], found["P"][0], found["rank"]) == (["2/3", "1"], ["5/6", "1/3", "-1/6"], "2")


def test_values_that_start_with_a_minus(capsys):
    assert answer(capsys, "solve", "-3", "-1/2")["x_hat"] == ["1/6"]
    assert answer(capsys, "approximate", "-x", "--on", "-oo", "oo", "--weight", "exp(-x^2)")["coefficients"] == [
        "0",
        "-1",
    ]


def test_typed_points_with_one_predictor_or_two(capsys):
    assert answer(capsys, "fit", "--x", "-1", "0", "1", "--y", "2 2 4")["coefficients"] == ["8/3", "1"]
    assert answer(capsys, "fit", "--x", "1 0 0", "0 1 0", "--y", "3 4 1")["coefficients"] == ["1", "2", "3"]


def test_exit_status(capsys):
    assert main(["check", *LINE, "--x-hat", "1 1"]) == 1
    assert main(["solve", LINE[0], "1 2"]) == 2
    assert capsys.readouterr().err == "exactproj: A has 3 rows but b has 2 entries\n"
    main(["solve", *LINE, "-o", "line.json"])
    Path("line.json").write_text(Path("line.json").read_text().replace("2/3", "1/3"))
    assert main(["verify", "line.json"]) == 1


def test_nothing_is_lost_on_an_error():
    Path("A.txt").write_text("1 1\n1 2\n1 3\n")
    Path("old.tex").write_text("old")
    assert main(["solve", "A.txt", "1 2", "-o", "old.tex"]) == 2
    assert main(["pinv", "A.txt", "-o", "A.txt"]) == 2
    assert main(["pinv", "A.txt", "-o", "no/such/folder.tex"]) == 2
    assert {p.name: p.read_text() for p in Path().iterdir()} == {"A.txt": "1 1\n1 2\n1 3\n", "old.tex": "old"}


@pytest.mark.parametrize(("name", "start"), [("p.png", b"\x89PNG"), ("p.svg", b"<?xml"), ("p.pdf", b"%PDF")])
def test_plots(name, start):
    assert main(["fit", "--y", "2 2 4 3", "--degree", "1", "2", "--plot", name]) == 0
    assert Path(name).read_bytes().startswith(start)


def test_exercises_write_a_sheet_and_a_key():
    assert main(["exercises", "qr", "--count", "2", "--shape", "4x2", "-o", "week.md"]) == 0
    assert "boxed" in Path("week-key.md").read_text("utf-8") and "boxed" not in Path("week.md").read_text("utf-8")


def test_standard_input_and_a_terminal_without_unicode():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*PROGRAM, "fit", "-"], input=b"1,2\n2,2\n3,4\n", capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (0, b"") and b"y = 2/3 + x" in done.stdout and b"?" not in done.stdout


def test_a_closed_pipe_ends_quietly():
    process = subprocess.Popen([*PROGRAM, "solve", *LINE], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_stops_a_long_calculation():
    rows = (" ".join(str(pow(3, 7 * i * j + i + 99, 10**30 + 57)) for j in range(1, 200)) for i in range(200))
    process = subprocess.Popen([*PROGRAM, "pinv", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdin.write("\n".join(rows).encode())
    process.stdin.close()
    time.sleep(2)
    process.send_signal(signal.SIGINT)
    assert (process.wait(10), process.stderr.read()) == (-signal.SIGINT, b"")


def test_a_small_problem_with_a_root_imports_only_sympy():
    script = "import sys; from exactproj.cli import main; main(['qr', '1 1; 1 2']); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "sympy" in modules and not {"numpy", "polars", "matplotlib"} & set(modules)


def test_the_options_for_reading(saved, capsys):
    saved("Größe;2020\n1;3\n2;-999\n3;7\n".encode("cp1252"), "t.csv")
    saved("a b\n1 0\n0 2\n", "A.txt")
    assert main(["fit", "t.csv", "--encoding", "cp1252", "--header", "--missing", "-999", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["answer"]["coefficients"] == ["1", "2"]
    assert [main(["pinv", "A.txt", *words]) for words in ([], ["--header"], ["--no-header"])] == [2, 0, 0]
    assert main(["check", "A.txt", "--header", "--rank", "2"]) == 0


@pytest.mark.parametrize(
    "words",
    [
        ["fit", "--x", "1 2 3", "--y", "v.txt"],
        ["fit", "--x", "v.txt", "--y", "1 2 3"],
        ["solve", "1 0 0; 0 1 0; 0 0 1", "1 1 1", "--subject-to", "1 0 0; 0 1 0; 1 1 1", "v.txt"],
        ["sheet", "uses.toml"],
    ],
)
@pytest.mark.parametrize("target", ["v.txt", "./v.txt", "link.txt"])
def test_no_input_is_overwritten_whatever_names_it(words, target, saved, monkeypatch):
    path = saved("2\n2\n4\n", "v.txt")
    saved('version = 1\n[[problem]]\nkind = "fit"\ndata = "v.txt"', "uses.toml")
    monkeypatch.chdir(path.parent)
    path.with_name("link.txt").symlink_to(path)
    assert main([*words, "-o", "new.txt"]) == 0
    assert main([*words, "-o", target]) == 2
    assert path.read_text() == "2\n2\n4\n"


def test_the_library_does_not_save_over_an_input(saved):
    path = saved("2\n2\n4\n", "v.txt")
    for result in (ep.fit(data=str(path)), ep.fit([1, 2, 3], path), ep.solve("1; 1; 1", path)):
        with pytest.raises(ep.InputError, match="overwrite an input"):
            result.derivation().save(path)


@pytest.mark.skipif(not os.path.exists("/dev/stdout"), reason="this system has no /dev/stdout")
@pytest.mark.parametrize(("device", "stream"), [("/dev/stdout", "stdout"), ("/dev/stderr", "stderr")])
def test_output_to_a_device_that_is_a_pipe(device, stream):
    words = [*PROGRAM, "solve", "1; 1", "1 2", "--format", "json", "-o", device]
    assert '"x_hat": ["3/2"]' in getattr(subprocess.run(words, capture_output=True, text=True, check=True), stream)
