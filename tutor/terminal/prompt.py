"""Reading lines, from a person at a terminal or from a pipe, and holding a dialogue."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from threading import Thread
from typing import TYPE_CHECKING

import click

from tutor.terminal.screen import show, writer

if TYPE_CHECKING:
    from prompt_toolkit.completion import Completer
    from prompt_toolkit.history import History

    from tutor.course.dialogue import Dialogue
    from tutor.documents.model import Document

# Longer than any line that can be read, so that an endless one is never held in memory.
_LONGEST = 100_000


def is_interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def piped_lines(sign: str) -> Iterator[str]:
    """Each line is echoed, so that the output reads as the dialogue that it was."""
    stream = click.open_file("-", errors="replace") if sys.stdin else None
    while stream and (line := stream.readline(_LONGEST)):
        line = line.rstrip("\r\n")
        click.echo(writer().spell(f"\n{sign}{line[:200]}".rstrip()))
        yield line


def typed_lines(
    sign: str,
    toolbar: Callable[[], tuple[str, str]],
    completer: "Completer",
    history: "History | None" = None,
    menu_rows: int = 3,
) -> Iterator[str]:
    """Ctrl-C drops the line, and Ctrl-D ends."""
    from prompt_toolkit import PromptSession

    def bar() -> str:
        left, right = toolbar()
        left = left if writer().unicode else left.replace("·", "|")
        return f" {left}  {right.rjust(writer().width - len(left) - 5)}"

    session: PromptSession[str] = PromptSession(
        writer().spell(sign),
        history=history,
        completer=completer,
        complete_while_typing=False,
        reserve_space_for_menu=menu_rows,
        bottom_toolbar=bar,
    )
    while True:
        click.echo()
        try:
            yield session.prompt()
        except KeyboardInterrupt:
            if not session.default_buffer.text:
                click.echo("To leave, type quit or press Ctrl-D.")
        except EOFError:
            return


def meanwhile(work: Callable[[], object]) -> Thread:
    """Start work that only saves time later. If it fails, it will fail again where it matters."""

    def quietly() -> None:
        with suppress(Exception):
            work()

    thread = Thread(target=quietly, daemon=True)
    thread.start()
    return thread


def _page(document: "Document", commands: list[str]) -> str:
    """Show it a screenful at a time, and return any command that was typed on the way."""
    from prompt_toolkit import PromptSession

    from tutor.terminal.pages import pages

    # A blank line, the prompt and the toolbar take the rest.
    rows, command = max(12, shutil.get_terminal_size().lines - 3), ""
    for index, page in enumerate(pages(document, writer(), rows)):
        if index:
            try:
                typed = PromptSession[str](erase_when_done=True).prompt("\nPress Enter to go on. ")
            except (EOFError, KeyboardInterrupt):
                return "quit"
            if (word := typed.strip().lower()) in ("quit", "exit", "q"):
                return "quit"
            # A hint or a skip would be spent on a question that has not been seen yet.
            command = word if word in {*commands} & {"test", "help"} else command
            click.echo()
        click.echo(page)
    return command


def converse(dialogue: "Dialogue", paged: bool = False) -> None:
    """Only a person at a terminal is ever `paged`: a pipe gives one line to each question."""

    def tell(document: "Document") -> str:
        if paged and is_interactive():
            return _page(document, [] if dialogue.finished else dialogue.commands)
        show(document)
        return ""

    command = tell(dialogue.opening())
    lines = piped_lines("› ")
    if is_interactive():
        from prompt_toolkit.completion import WordCompleter

        def toolbar() -> tuple[str, str]:
            return " · ".join(dialogue.commands), dialogue.status

        lines = typed_lines("› ", toolbar, WordCompleter(lambda: dialogue.commands), menu_rows=0)
    while not dialogue.finished:
        preparing = meanwhile(dialogue.prepare)
        line = command or next(lines, None)
        preparing.join()
        if line is None:
            break
        command = tell(dialogue.reply(line))
    click.echo()
    show(dialogue.closing())
