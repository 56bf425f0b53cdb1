"""What this terminal can show, and showing it."""

import os
import shutil
import sys
from collections.abc import Iterable

import click

from tutor.documents.model import Block, Paragraph
from tutor.documents.text import TextWriter


def writer() -> TextWriter:
    """Output that is piped is always 80 columns wide, so that it is the same everywhere."""
    environment = os.environ
    locale = environment.get("LC_ALL") or environment.get("LANG")
    basic = environment.get("TERM") == "dumb" or bool(environment.get("NO_COLOR"))
    is_utf8 = (sys.stdout.encoding or "").lower().startswith("utf") and locale not in ("C", "POSIX")
    on_screen = sys.stdout.isatty()
    width = max(30, min(80, shutil.get_terminal_size().columns)) if on_screen else 80
    return TextWriter(width, unicode=is_utf8 and not basic, colour=on_screen and not basic)


def show(document: Iterable[Block]) -> None:
    if text := writer()(document):
        click.echo(text)


def complain(message: str) -> None:
    """Wrapped for a person, and left on one line for a program."""
    text = f"Error: {message}"
    click.echo(
        writer()([Paragraph(text)]) if sys.stderr.isatty() else writer().spell(text), err=True
    )


def say(text: str) -> None:
    show([Paragraph(text)])
