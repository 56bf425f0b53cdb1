"""The one table of commands, for the command line and the shell alike."""

import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import click

from tutor.errors import InputError, TutorError

_REMEDIES = {
    "y": 'For replicates, list the columns in one: --y "A,B,C".',
    "form": "Run the command once for each format. An exam needs the same --seed each time.",
}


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
        _refuse_repeats(arguments)
        status: int | None = commands.main(arguments, "tutor", standalone_mode=False)
    except click.Abort:
        return 130
    except (click.ClickException, TutorError, OSError) as error:
        from tutor.terminal.screen import complain

        complain(_message(error))
        return 2 if isinstance(error, click.ClickException | InputError) else 1
    return status or 0


def _refuse_repeats(arguments: list[str]) -> None:
    """click would keep the last value of an option, and drop the others without a word."""
    command = commands.commands.get("".join(arguments[:1]))
    words = [word.partition("=")[0] for word in arguments]
    for option in command.params if command else ():
        takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
        if takes_one and sum(map(words.count, option.opts)) > 1:
            remedy = _REMEDIES.get(str(option.name), "Run the command once for each.")
            raise InputError(f"{option.opts[-1]} is given more than once. {remedy}")


def _message(error: Exception) -> str:
    if isinstance(error, click.ClickException):
        message = error.format_message()
        spaces = ". Put a name that has spaces in quotes." * ("extra argument" in message)
        if "No such option" in message and "--without" in message:
            return "Only fit takes --without. For this command, put NA in a copy of the file."
        return f"{message}{spaces} Add --help to see what it takes."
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
