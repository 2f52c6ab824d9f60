"""``exactpath check``: the independent checker, from the main command."""

import click

import proofs_check
from exactpath.cli.options import json_option
from exactpath.cli.output import REJECTED, notice, print_json, progress_bar
from exactpath.errors import InputError


@click.command("check")
@click.argument("file")
@json_option
@click.pass_context
def command(context: click.Context, file: str, as_json: bool) -> None:
    """Verify a certificate, and print the statement that it proves.

    This runs the same code as `python -m proofs_check FILE`.
    """
    try:
        with progress_bar("lines") as progress:
            statement = proofs_check.check(file, progress=progress)
    except proofs_check.Malformed as error:
        raise InputError(str(error)) from None
    except proofs_check.Rejected as error:
        if as_json:
            print_json({"verified": False, "rule": error.rule, "message": error.message})
        notice(f"rejected: {error}")
        context.exit(REJECTED)
    if as_json:
        print_json({"verified": True, "statement": statement})
    else:
        click.echo(f"verified: {statement}")
