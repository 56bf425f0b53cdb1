"""The learner's record: a log in SQLite that is only ever added to.

Mastery, review dates and the place in the course are all worked out from the log, so terminals
that run at once cannot undo each other's work.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass, field, fields
from pathlib import Path
from time import strftime, time
from typing import Annotated
from uuid import uuid4

import msgspec

from tutor.errors import InputError
from tutor.home import home
from tutor.marking.verdict import CREDITED

FORMAT = 1
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_PATIENCE = 10  # seconds to wait for another terminal's write
_TABLE = """CREATE TABLE entries (
    mode TEXT NOT NULL, problem TEXT NOT NULL, seed INTEGER NOT NULL, part INTEGER NOT NULL,
    skill TEXT NOT NULL, quantity TEXT NOT NULL, chance REAL NOT NULL, supported INTEGER NOT NULL,
    aim TEXT NOT NULL, typed TEXT NOT NULL, verdict TEXT NOT NULL, slips TEXT NOT NULL,
    first INTEGER NOT NULL, done INTEGER NOT NULL, time REAL NOT NULL)"""


@dataclass(frozen=True)
class Entry:
    """One thing that the student did."""

    # Where: quiz, lesson, practice, test or review; and which question.
    mode: str = "quiz"
    problem: str = ""
    seed: int = 0
    part: Annotated[int, msgspec.Meta(ge=0)] = 0
    skill: str = ""
    quantity: str = ""
    # The chance of a blind guess, whether help was on the screen, and the slip it was aimed at.
    chance: float = 0.0
    supported: bool = False
    aim: str = ""
    typed: str = ""
    # A mark's verdict; or hint, skip, predicted; or for a lesson, opened or finished.
    verdict: str = ""
    slips: str = ""
    # Whether it is the first attempt at the question, and whether it closed the question.
    first: bool = False
    done: bool = False
    time: Annotated[float, msgspec.Meta(ge=0, le=1e11)] = field(default_factory=time)

    @property
    def right(self) -> bool:
        return self.verdict in CREDITED

    @property
    def is_attempt(self) -> bool:
        return self.right or self.verdict in ("slip", "wrong", "predicted")


_COLUMNS = [each.name for each in fields(Entry)]


class Record:
    """Where nothing can be stored it still keeps `entries` in memory, and leaves a notice."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or home()) / "record.sqlite"
        self.entries: list[Entry] = []
        self._notices: list[str] = []
        self._failing = False
        self._database: sqlite3.Connection | None = None
        with self._storing():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self._open():
                self._start_again()

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        if self._database:
            with self._storing():
                columns, marks = ", ".join(_COLUMNS), ", ".join("?" * len(_COLUMNS))
                insert = f"INSERT INTO entries ({columns}) VALUES ({marks})"
                self._database.execute(insert, astuple(entry))

    def notices(self) -> list[str]:
        """What the student has yet to be told."""
        told, self._notices = self._notices, []
        return told

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    @contextmanager
    def _storing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if self._database and self._database.in_transaction:
                self._database.rollback()
            if not self._failing:
                cause = error.strerror if isinstance(error, OSError) else error
                self._notices.append(
                    f"You can work, but nothing is kept: {self.path} cannot be written ({cause}). "
                    "To save your progress, set TUTOR_HOME to a folder that you can write to."
                )
            self._failing = True

    def _open(self) -> bool:
        """False if the file is damaged."""
        # SQLite would take a file of one byte for an empty one, and write over it.
        if self.path.is_file() and self.path.stat().st_size == 1:
            return False
        self._database = database = sqlite3.connect(
            self.path, timeout=_PATIENCE, isolation_level=None
        )
        try:
            self._read(database)
        except InputError:
            self.close()
            raise
        except (sqlite3.DatabaseError, msgspec.ValidationError) as error:
            self.close()
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE:
                return False
            raise
        # A write that is taken back shows now, and not after the first answer, if none can be made.
        database.execute("BEGIN IMMEDIATE")
        database.execute(f"PRAGMA user_version = {FORMAT}")
        database.rollback()
        return True

    def _read(self, database: sqlite3.Connection) -> None:
        def is_new() -> bool:
            return not database.execute("SELECT * FROM sqlite_master").fetchall()

        def version() -> int:
            return int(database.execute("PRAGMA user_version").fetchone()[0])

        if is_new() and not version():
            database.execute("BEGIN IMMEDIATE")
            # Another terminal may have got there first.
            if is_new():
                database.execute(_TABLE)
                database.execute(f"PRAGMA user_version = {FORMAT}")
            database.commit()
        if version() > FORMAT:
            raise InputError(
                f"The record {self.path} was written by a newer tutor (format {version()}), and is "
                "left untouched. Upgrade the tutor, or set TUTOR_HOME to another folder."
            )
        if version() < 1 or database.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
            raise sqlite3.DatabaseError
        rows = database.execute(f"SELECT {', '.join(_COLUMNS)} FROM entries ORDER BY rowid")
        named = [dict(zip(_COLUMNS, row, strict=True)) for row in rows]
        self.entries = msgspec.convert(named, list[Entry], strict=False)

    def _start_again(self) -> None:
        """One terminal at a time, so that none sets aside the record that another has just made."""
        with closing(sqlite3.connect(self.path.with_suffix(".lock"), timeout=_PATIENCE)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            if not self._open():
                name = f"record-damaged-{strftime('%Y%m%d')}-{uuid4().hex[:6]}.sqlite"
                aside = self.path.rename(self.path.with_name(name))
                self._notices.append(
                    f"Your record is damaged and cannot be read, so a new one is started. The old "
                    f"one is set aside, unchanged, as {aside}. To get back to where you were, "
                    "test out of each lesson that you know: tutor learn --test"
                )
                self._open()
