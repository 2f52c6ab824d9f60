"""The ``exactpath`` command: finds a subcommand's module and turns errors into exit statuses."""

import importlib
import signal
import threading
from typing import Any

import click

from exactpath import __version__
from exactpath.cli.output import BAD_INPUT, INTERRUPTED, UNDECIDED, notice
from exactpath.errors import InputError, LimitError

COMMANDS = (
    "solve",
    "path",
    "shatter",
    "check",
    "regions",
    "tune",
    "bounds",
    "search",
    "logistic",
    "holdout",
    "audit",
    "corpus",
    "verify",
    "example",
)


class _Commands(click.Group):
    """Loads ``exactpath.cli.NAME.command`` on demand, so that a command pays only for itself."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"exactpath.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        if threading.current_thread() is threading.main_thread():  # kill cleans up like Ctrl-C
            before = signal.signal(signal.SIGTERM, signal.default_int_handler)
            ctx.call_on_close(lambda: signal.signal(signal.SIGTERM, before))
        try:
            return super().invoke(ctx)
        except InputError as error:
            notice(f"error: {error}")
            ctx.exit(BAD_INPUT)
        except LimitError as error:
            notice(f"undecided: {error}")
            ctx.exit(UNDECIDED)
        except KeyboardInterrupt:
            notice("interrupted")
            ctx.exit(INTERRUPTED)


@click.group("exactpath", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="exactpath")
def main() -> None:
    """Exact LASSO and Elastic Net solutions, and checked claims about tuning them.

    Exit status: 0 done or verified, 2 bad input, 3 rejected, 4 undecided within the budget.
    """
