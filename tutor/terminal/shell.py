"""The shell: every command of the command line, and a calculator."""

import re
import shlex
import time
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module

import click
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

import tutor
from tutor.documents.model import Heading, Paragraph
from tutor.errors import nearest
from tutor.home import home
from tutor.terminal.prompt import is_interactive, meanwhile, piped_lines, typed_lines
from tutor.terminal.screen import complain, say, show

_FILE = re.compile(r"(?i)\.(csv|tsv|txt|xlsx?|ods)\b")
WELCOME = """New here? Type one of these, and press Enter.
  learn            the course, from the first scatter plot
  solve lions      a regression, worked one step at a time
  solve FILE       the same for your own data; diagnose FILE checks the line
  derive slope     where the formula comes from
  quiz boobies     try it yourself, with hints
  help             everything else"""
FOOTER = """Anything else is arithmetic, such as 2*t_tail(2.96, 22): see help calc.
help solve gives a command's options. Tab completes, and quit or Ctrl-D leaves."""
CALCULATOR = """Type arithmetic with + - * / ^ and brackets, and these functions.
  sqrt abs ln log10 exp tanh atanh
  t_tail(t, df)  f_tail(f, df1, df2)  z_tail(z)               the area above
  t_quantile(p, df)  f_quantile(p, df1, df2)  z_quantile(p)   with area p below"""


class _Completer(Completer):
    """Asks click, so that the shell completes just what the command line takes."""

    def __init__(self, commands: click.Group) -> None:
        self._commands = commands

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        from click.shell_completion import ShellComplete

        *before, partial = document.text_before_cursor.lstrip().split(" ")
        if before == ["help"]:
            before = []
        completion = ShellComplete(self._commands, {}, "tutor", "")
        for item in completion.get_completions([word for word in before if word], partial):
            if item.type == "plain":
                yield Completion(item.value, -len(partial))


def _history() -> History:
    try:
        home().mkdir(parents=True, exist_ok=True)
        (home() / "history").touch()
        (home() / "history").open("ab").close()
    except OSError:
        return InMemoryHistory()
    return FileHistory(home() / "history")


def _load() -> None:
    """The engines load while the student reads, once the prompt has had time to appear."""
    time.sleep(0.2)
    for module in ("course.dialogue", "course.walkthrough", "algebra.proof"):
        import_module(f"tutor.{module}")
    tutor.solve(tutor.load("lions"))


def shell(commands: click.Group, run: Callable[[list[str]], int]) -> None:
    show([Heading("tutor: correlation and regression, step by step"), Paragraph(WELCOME)])
    lines: Iterable[str] = piped_lines("tutor› ")
    if is_interactive():
        meanwhile(_load)
        toolbar = ("learn · solve · derive · quiz · help · quit", "Tab completes")
        lines = typed_lines("tutor› ", lambda: toolbar, _Completer(commands), _history())
    for line in lines:
        line = line.strip().removeprefix("tutor ").strip()
        if line.lower() in ("quit", "exit", "q"):
            return
        try:
            _obey(line, commands, run)
        except KeyboardInterrupt:
            say("Cancelled.")


def _obey(line: str, commands: click.Group, run: Callable[[list[str]], int]) -> None:
    word, _, rest = line.partition(" ")
    word = word.lower()
    if word in ("help", "?", "--help", "tutor"):
        if rest.lower() in commands.commands:
            run([rest.lower(), "--help"])
        elif rest.lower().startswith("calc"):
            say(CALCULATOR)
        else:
            table = sorted(commands.commands.items())
            lines = [f"  {name:<10}{each.get_short_help_str(66)}" for name, each in table]
            say("\n".join([*lines, FOOTER]))
    elif word in ("clear", "cls"):
        click.clear()
    elif word in commands.commands:
        try:
            # A backslash is part of a path, and escapes nothing.
            words = shlex.split(rest.replace("\\", "\\\\"))
        except ValueError:
            complain("A quotation mark is not closed. Close it, or leave it out.")
        else:
            run([word, *words])
    elif line and word != "calc" and (_FILE.search(line) or not re.search(r"[\d()]", line)):
        offer = nearest(word, commands.commands, 0.8 if rest.count(" ") > 1 else 0.6)
        offer = offer or " For your own data, try solve FILE." * bool(rest or "." in word)
        complain(f"There is no command {word[:40]}.{offer} Type help.")
    elif line:
        from tutor.course.dialogue import calculator

        show([calculator(rest if word == "calc" else line)])
