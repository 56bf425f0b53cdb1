"""The one table of commands, for the command line and the shell alike."""

import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import click

from tutor.errors import InputError, TutorError


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["--help"]})
@click.version_option(package_name="regression-tutor", prog_name="tutor")
@click.pass_context
def commands(context: click.Context) -> None:
    """A tutor for correlation and simple regression. With no command, it opens a shell.

    SOURCE is a data file, or an example such as lions. Try: tutor solve lions
    """
    if context.invoked_subcommand is None:
        from tutor.terminal.shell import shell

        shell(commands, run)


for _module in iter_modules([str(Path(__file__).with_name("commands"))]):
    for _each in vars(import_module(f"tutor.terminal.commands.{_module.name}")).values():
        if isinstance(_each, click.Command):
            commands.add_command(_each)


def run(arguments: list[str]) -> int:
    """Carry out one command, and return its exit status."""
    try:
        status: int | None = commands.main(arguments, "tutor", standalone_mode=False)
    except click.Abort:
        return 130
    except (click.ClickException, TutorError, OSError) as error:
        from tutor.terminal.screen import complain

        complain(_message(error))
        return 2 if isinstance(error, click.ClickException | InputError) else 1
    return status or 0


def _message(error: Exception) -> str:
    if isinstance(error, click.ClickException):
        return f"{error.format_message()} Add --help to see what it takes."
    if isinstance(error, OSError):
        return (
            f"{error.filename or 'The output'}: {error.strerror}. Check the place, and try again."
        )
    return str(error)


def main() -> None:
    # Most of a command's time goes on imports, and the collector would double back over them.
    gc.set_threshold(200_000)
    # The matrices are two columns wide, so threads would cost more to start than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # With its output closed there is still work to do, such as writing a file.
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
