"""The SOURCE argument: a folder of training and validation tables, or one table in folds."""

import functools
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from exactpath.cli.kernels import kernel_options
from exactpath.cli.options import Callback
from exactpath.cli.output import notice
from exactpath.cli.tables import Reader, table_options
from exactpath.data.folds import folds_of
from exactpath.data.instance import Instance, instance_of
from exactpath.data.kernels import Kernel, kernel_instance
from exactpath.data.tables import match_features
from exactpath.errors import InputError
from exactpath.notation.numbers import counted

DEFAULT_FOLDS = 5

_WORD_END = r"(?:(?<![A-Za-z])|(?![A-Za-z])|(?<=[a-z])(?=[A-Z]))"  # as in a_train or aTrain
_ROLE = re.compile(rf"{_WORD_END}(?i:(train(?:ing)?)|val(?:id(?:ation)?)?){_WORD_END}")
_LAYOUT = "name them like a_train.csv and a_val.csv, or a/train.csv and a/val.csv"


@dataclass(frozen=True)
class Loaded:
    """A command's instances, with a name for each and a phrase that says where they came from.

    ``folds`` is True if they were cut from one table, and so are not independent.
    """

    instances: tuple[Instance, ...]
    names: tuple[str, ...]
    description: str
    kernel: Kernel | None
    folds: bool


def _files(folder: Path) -> list[Path]:
    """Return the visible files in a folder and its subfolders, without Office's lock files."""

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    found = []
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        while folders and parent != str(folder):
            notice(f"skipped {Path(parent, folders.pop(0))}: only one level of folders is read")
        found += [Path(parent, name) for name in files if not name.startswith((".", "~$"))]
    return sorted(found)


def _natural(name: str) -> list[tuple[int, str]]:
    """Sort fold2 before fold10."""
    parts = re.split(r"(\d+)", name, flags=re.ASCII)
    return [(len(part) * (i % 2), part) for i, part in enumerate(parts)]


def table_pairs(folder: Path) -> dict[str, list[Path]]:
    """Return the training and validation file of each instance, by the rest of their names."""
    found: dict[str, dict[bool, Path]] = {}
    for file in _files(folder):
        stem = file.relative_to(folder).with_suffix("").as_posix()
        if not (roles := list(_ROLE.finditer(stem))):
            notice(f"skipped {file}: its name has neither the word train nor val")
            continue
        role = roles[-1]
        parts = (stem[: role.start()], stem[role.end() :])
        name = "_".join(filter(None, (part.strip("/_-. ") for part in parts)))
        other = found.setdefault(name, {}).setdefault(bool(role[1]), file)
        if other != file:
            raise InputError(f"{other} and {file} are the same table of one instance; keep one")
    if not found:
        raise InputError(f"{folder} has no training and validation tables; {_LAYOUT}")
    for pair in found.values():
        if len(pair) < 2:
            [(training, file)] = pair.items()
            missing = "validation" if training else "training"
            raise InputError(f"{file} has no {missing} table; {_LAYOUT}")
    return {name: [found[name][True], found[name][False]] for name in sorted(found, key=_natural)}


def _from_folder(source: str, read: Reader) -> tuple[dict[str, Instance], str]:
    instances = {}
    for name, files in table_pairs(Path(source)).items():
        training, validation = (read(str(file)) for file in files)
        instances[name or source] = instance_of(
            training.data, match_features(training, validation).data
        )
    return instances, f"{counted(len(instances), 'instance')} in {source}"


def _from_table(
    source: str, read: Reader, folds: int | None, shuffle: int | None
) -> tuple[dict[str, Instance], str]:
    table = read(source)
    parts = folds_of(table.data, folds, shuffle)
    how = "leave-one-out" if folds is None else "consecutive" if shuffle is None else "shuffled"
    named = {f"fold {i + 1}": fold for i, fold in enumerate(parts)}
    return named, f"{len(parts):,} {how} folds of {table.source}"


def instance_options(callback: Callback) -> Callback:
    """Add the flags for folds, tables and kernels, but no argument.

    The callback receives ``load``, a function from the name of a folder or table to `Loaded`.
    """

    @click.option(
        "--folds",
        type=click.IntRange(min=2),
        metavar="K",
        help=f"Split a table into K blocks of rows.  [default: {DEFAULT_FOLDS}]",
    )
    @click.option("--leave-one-out", is_flag=True, help="Validate on each row of a table in turn.")
    @click.option(
        "--shuffle", type=click.IntRange(min=0), metavar="SEED", help="Shuffle the rows first."
    )
    @table_options
    @kernel_options
    @functools.wraps(callback)
    def wrapped(
        *,
        folds: int | None,
        leave_one_out: bool,
        shuffle: int | None,
        read: Reader,
        kernel: Kernel | None,
        **others: Any,
    ) -> None:
        splits = folds is not None or shuffle is not None
        if leave_one_out and splits:
            raise InputError("--leave-one-out takes neither --folds nor --shuffle")

        def load(source: str) -> Loaded:
            if one_table := not os.path.isdir(source):
                k = None if leave_one_out else folds or DEFAULT_FOLDS
                named, description = _from_table(source, read, k, shuffle)
            elif splits or leave_one_out:
                raise InputError(f"{source} is a folder, and only one table can be split in folds")
            else:
                named, description = _from_folder(source, read)
            instances = tuple(kernel_instance(instance, kernel) for instance in named.values())
            return Loaded(instances, tuple(named), description, kernel, one_table)

        callback(load=load, **others)

    return wrapped


def instances_argument(callback: Callback) -> Callback:
    """Add SOURCE and the flags of `instance_options`; the callback receives ``loaded``."""

    @click.argument("source")
    @instance_options
    @functools.wraps(callback)
    def wrapped(*, source: str, load: Any, **others: Any) -> None:
        callback(loaded=load(source), **others)

    return wrapped
