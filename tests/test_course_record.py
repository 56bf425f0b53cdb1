"""The record keeps every answer, whatever happens to the program or the file."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support import command
from tutor.course.record import Entry, Record
from tutor.home import home

WRITER = """
import sys
from tutor.course.record import Entry, Record
print(flush=True); sys.stdin.readline()
record = Record()
for part in range(5):
    record.add(Entry(part=part, verdict="correct"))
print(*record.notices(), end="")
"""


def attempts():
    return json.loads(command("progress --format json").out)["attempts"]


def stored():
    with closing(Record()) as record:
        return record.entries


def six_at_once():
    """What each of them was told."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER], **pipes) for _ in range(6)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write("\n")
        writer.stdin.flush()
    return [writer.communicate()[0] for writer in writers]


def test_every_answer_of_a_piped_quiz_is_stored_and_attempts_are_counted():
    command("quiz lions --ask slope,r", "what\n0.0586\n10.647\nhint\nskip\n")
    verdicts = [entry.verdict for entry in stored()]
    assert verdicts == ["unreadable", "slip", "correct", "hint", "skip"]
    assert attempts() == 2


def test_a_kill_just_after_the_reply_loses_nothing():
    line = [sys.executable, "-m", "tutor", "quiz", "lions"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as quiz:
        quiz.stdin.write(b"10.647\n")
        quiz.stdin.flush()
        assert any(b"Correct" in said for said in quiz.stdout)
        quiz.kill()
    assert [entry.typed for entry in stored()] == ["10.647"]


def test_six_terminals_on_a_new_record_lose_nothing():
    assert six_at_once() == [""] * 6
    assert len(stored()) == 30


def test_six_terminals_on_a_damaged_record_set_it_aside_once():
    home().mkdir()
    (home() / "record.sqlite").write_text("not a database " * 20)
    assert sum("damaged" in said for said in six_at_once()) == 1
    assert len(stored()) == 30


def sql(statement):
    def damage(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.execute(statement)

    return damage


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"junk"),
        lambda path: path.write_bytes(b"x"),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: path.write_bytes(path.read_bytes()[:4096] + b"\xff" * 4096),
        sql("DROP TABLE entries"),
        sql("UPDATE entries SET time = 'soon'"),
        sql("UPDATE entries SET typed = CAST(x'ff' AS TEXT)"),
    ],
)
def test_a_damaged_record_is_set_aside_unchanged_and_explained(damage):
    with closing(Record()) as record:
        record.add(Entry(verdict="correct"))
    damage(record.path)
    before = record.path.read_bytes()
    outcome = command("quiz lions --ask slope", "10.647\n")
    (aside,) = home().glob("record-damaged-*")
    assert aside.read_bytes() == before
    assert "damaged" in outcome.out
    assert len(stored()) == 1


@pytest.mark.parametrize("line", ["quiz lions", "learn", "progress", "review"])
def test_a_newer_format_is_refused_untouched(line):
    with closing(Record()) as record:
        sql("PRAGMA user_version = 2")(record.path)
    before = record.path.read_bytes()
    outcome = command(line, "10.647\n")
    assert outcome.status == 2
    assert "newer" in outcome.err
    assert [path.read_bytes() for path in home().iterdir()] == [before]


def test_a_home_that_cannot_be_written_still_lets_the_student_work(tmp_path, monkeypatch):
    # Permissions do not stop root, but a file in the way of the folder stops anyone.
    (tmp_path / "file").touch()
    monkeypatch.setenv("TUTOR_HOME", str(tmp_path / "file" / "home"))
    outcome = command("quiz lions --ask slope,r", "10.647\n0.7898\n")
    assert outcome.prose.count("nothing is kept") == 1
    assert "2 of 2 right" in outcome.out
    assert "Lesson 1, 2 of" in command("learn", "skip\n").out


def test_a_lesson_that_was_only_opened_is_the_place_to_resume():
    assert "lesson 6" in command("learn 6", "quit\n").prose
    assert "Lesson 6, 1 of" in command("learn").out
