"""``exactpath logistic``: regularised logistic regression with proofs."""

import click

from exactpath.cli.logistic import bounds, paths, solve, tune


class _SolveByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = not args or args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if named else ["solve", *args])


@click.group("logistic", cls=_SolveByDefault)
def command() -> None:
    """Enclose, follow and tune regularised logistic regression.

    The objective is the mean logistic loss plus strength |b|^2 (l2) or strength |b|_1 (l1). The
    target may hold any two labels. `exactpath logistic TABLE --strength 0.1` runs solve.
    """


for _command in (solve.command, paths.path, paths.study, tune.command, bounds.command):
    command.add_command(_command)
