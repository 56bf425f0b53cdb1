"""The shell: every command of the command line, and a calculator."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module

import click
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

import tutor
from tutor.documents.model import Heading, Paragraph, Table
from tutor.errors import nearest
from tutor.home import home
from tutor.terminal.prompt import is_interactive, meanwhile, piped_lines, typed_lines
from tutor.terminal.screen import complain, say, show

WELCOME = """New here? Type one of these, and press Enter.
  solve lions      a regression, worked one step at a time
  derive slope     where the formula comes from
  quiz boobies     try it yourself, with hints
  help             everything else"""
CALCULATOR = """Anything else is arithmetic, such as 13.01/1.222 or 2*t_tail(2.96, 22).
  sqrt abs ln log10 exp tanh atanh
  t_tail(t, df)  f_tail(f, df1, df2)  z_tail(z)                 area above
  t_quantile(p, df)  f_quantile(p, df1, df2)  z_quantile(p)     area p below
Type help and a command for its options. Tab completes, and quit or Ctrl-D leaves."""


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
    for module in ("course.dialogue", "course.quiz", "algebra.proof"):
        import_module(f"tutor.{module}")
    tutor.solve(tutor.load("lions"))


def shell(commands: click.Group, run: Callable[[list[str]], int]) -> None:
    show([Heading("tutor: correlation and regression, step by step"), Paragraph(WELCOME)])
    lines: Iterable[str] = piped_lines("tutor› ")
    if is_interactive():
        start_loading = cache(lambda: meanwhile(_load))

        def toolbar() -> tuple[str, str]:
            # The engines load once the prompt is on the screen, while the student reads.
            start_loading()
            return "solve · derive · quiz · help · quit", "Tab completes"

        lines = typed_lines("tutor› ", toolbar, _Completer(commands), _history())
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
        else:
            rows = ((name, each.get_short_help_str(66)) for name, each in commands.commands.items())
            show(
                [
                    Table(("command", "what it does"), tuple(rows), numeric=False),
                    Paragraph(CALCULATOR),
                ]
            )
    elif word in commands.commands:
        try:
            # A backslash is part of a path, and escapes nothing.
            words = shlex.split(rest.replace("\\", "\\\\"))
        except ValueError:
            complain("A quotation mark is not closed. Close it, or leave it out.")
        else:
            run([word, *words])
    elif line and word != "calc" and not any(char.isdigit() or char in "()" for char in line):
        complain(f"There is no command {word[:40]}.{nearest(word, commands.commands)} Type help.")
    elif line:
        from tutor.course.dialogue import calculator

        show([calculator(rest if word == "calc" else line)])
