"""``exactpath holdout``: selection on a table, or the study that its first word names."""

from typing import Any

import click

from exactpath.cli.holdout import checks, experiments, selection

_STUDIES = {
    "laboratory": checks.laboratory,
    "counterexample": checks.coin,
    "experiments": experiments.command,
}


class _Holdout(click.Command):
    """Hands over to a study, so that each has its own flags and help."""

    def make_context(
        self,
        info_name: str | None,
        args: list[str],
        parent: click.Context | None = None,
        **extra: Any,
    ) -> click.Context:
        if args and args[0] in _STUDIES:
            name = f"{info_name} {args[0]}"
            return _STUDIES[args[0]].make_context(name, args[1:], parent, **extra)
        return super().make_context(info_name, args, parent, **extra)


command = click.command("holdout", cls=_Holdout)(selection.callback)
