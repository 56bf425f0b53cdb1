"""The shell and the quiz, piped and through a pseudo-terminal."""

import json
import os
import subprocess
import sys

import pexpect
import pytest

from tests.support import command
from tutor.documents.model import Table
from tutor.documents.text import TextWriter
from tutor.terminal.cli import commands

TUTOR = [sys.executable, "-m", "tutor"]


def test_the_shell_through_a_pseudo_terminal():
    environment = os.environ | {"PROMPT_TOOLKIT_NO_CPR": "1"}
    shell = pexpect.spawn(TUTOR[0], TUTOR[1:], env=environment, encoding="utf-8", timeout=60)

    def enter(keys, reply):
        # The prompt turns bracketed paste on once it is ready for keys.
        shell.expect_exact("\x1b[?2004h")
        shell.send(keys)
        shell.expect_exact(reply)

    shell.expect_exact("solve lions")
    enter("2*t_tail(2.9603, 22)\r", "0.007228")
    enter("nonsense\x03", "\x1b[?2004l")
    enter("deri\t", "ve")
    shell.send(" se_r\r")
    shell.expect_exact("SymPy proved")
    enter("quiz boobies --ask r\r", "What is the correlation coefficient?")
    enter("0.534\r", "1 of 1 right")
    enter("\x1b[A", "quiz")
    shell.send("\x03")
    enter("\x04", "\x1b[?2004l")
    shell.expect(pexpect.EOF)
    shell.close()
    assert shell.exitstatus == 0


def test_every_command_is_in_the_shell_and_an_error_does_not_end_it():
    typed = (
        "help\nsolve nowhere\nsolv lions\nsolve 'lions\n1/0\ntutor solve lions --ask slope\n6*7\n"
    )
    outcome = command("", typed)
    assert all(f"\n  {name} " in outcome.out for name in commands.commands)
    assert "Did you mean solve?" in outcome.err and "quotation mark" in outcome.err
    assert "divides by zero" in outcome.out and "10.647" in outcome.out
    assert (outcome.status, outcome.out.split()[-1]) == (0, "42")


def test_a_piped_quiz_goes_in_order_and_ends_with_its_input():
    outcome = command("quiz lions --ask intercept,slope,r", "0.88\n\nten\n10.65\n")
    assert outcome.out.index("the intercept?") < outcome.out.index("the slope?")
    assert outcome.status == 0
    assert "2 of 2 right, 2 at the first try" in outcome.prose


def test_hints_never_hold_the_answer_and_skip_does():
    hinted = command("quiz lions --ask intercept", "hint\n" * 9 + "why\nquit\n").out
    assert "ȳ − b·x̄" in hinted and "SymPy proved" in hinted and "0.879" not in hinted
    assert "0.87901 years" in command("quiz lions --ask intercept", "skip\n").out


def test_the_quiz_follows_through_and_asks_for_formulas():
    assert "follows from your answer" in command("quiz lions --ask line", "10\nskip\n1.087\n").prose
    assert "2 of 2 right" in command("quiz lions --ask slope --formulas", "r*sy/sx\n10.65\n").prose


def test_a_seed_gives_one_simulated_variant():
    first, again, other = (command(f"quiz lions --seed {seed}").out for seed in (1, 1, 2))
    assert first == again != other
    assert "simulated" in first


@pytest.mark.parametrize("setting", ["TERM=dumb", "NO_COLOR=1", "LC_ALL=C"])
def test_plain_terminals_get_ascii(setting, monkeypatch):
    monkeypatch.setenv(*setting.split("="))
    lines = [
        "solve lions --ask all",
        "derive se_individual --data prairie",
        "quiz boobies",
        "prove slope",
        "",
    ]
    for line in lines:
        out = command(line, "hint\nhint\nhelp\n0.2849\n").out
        assert out.isascii() and "\x1b" not in out and "??" not in out
    assert "a = ybar - b*xbar" in command("solve lions").out


def test_output_files_take_their_format_from_their_ending(tmp_path):
    assert command(f"solve lions -o {tmp_path}/a.json").out == ""
    assert json.loads((tmp_path / "a.json").read_text())["values"]["df"] == 30
    assert "--format" in command(f"solve lions -o {tmp_path}/a.xyz").err
    assert command(f"solve lions -o {tmp_path}/none/a.txt").status


def test_a_narrow_encoding_and_a_closed_pipe_give_no_traceback():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*TUTOR, "solve", "lions"], env=environment, capture_output=True)
    assert (done.returncode, done.stderr, done.stdout.isascii()) == (0, b"", True)
    with subprocess.Popen(
        [*TUTOR, "formulas"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_help_loads_no_engine():
    code = "import sys, tutor.terminal.cli; print({'numpy', 'sympy', 'lark'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_table_too_wide_for_the_screen_is_split_between_columns():
    table = Table(("i", "first", "second", "third"), (("1", "0.123456", "1234567.8", "−9.87654"),))
    lines = TextWriter(width=24)([table]).splitlines()
    assert max(map(len, lines)) <= 24
    assert [line.split() for line in lines if "1 " in line] == [
        ["1", "0.123456", "1234567.8"],
        ["1", "−9.87654"],
    ]


@pytest.mark.parametrize(
    "line", ["solve {}", "diagnose {}", "data add {}", "check {}", "exam {} -o out"]
)
def test_what_is_no_data_gets_a_message(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in {
        "empty": b"",
        "binary": bytes(range(256)),
        "long": b"#" * 2_000_000,
    }.items():
        (path := tmp_path / f"{name}.toml").write_bytes(content)
        outcome = command(line.format(path))
        assert outcome.status == 2 and path.name in outcome.err
