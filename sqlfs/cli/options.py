"""Options that several commands share."""

import functools
import inspect
import logging
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from sqlfs.errors import InputError

Command = Callable[..., None]

ModelFile = Annotated[
    Path, Option("--model", metavar="FILE", help="A model file: ours, or one saved by Splink.")
]
Output = Annotated[
    Path | None,
    Option(
        "-o",
        "--output",
        metavar="OUT",
        help="A .csv, .tsv, .parquet, .jsonl or .xlsx file, or table:NAME in --db. Default: standard output.",
    ),
]
Replace = Annotated[
    bool, Option("--replace", help="Let results replace earlier tables, and the clusters that they follow.")
]
Threshold = Annotated[float | None, Option(metavar="P", help="The least match probability to keep.")]
MinWeight = Annotated[float | None, Option(metavar="W", help="The least match weight to keep.")]
Details = Annotated[bool, Option("--details", help="Add each comparison's level and weight.")]
Columns = Annotated[
    list[str] | None, Option("--column", metavar="COLUMN", help="Add both records' values of a column.")
]
Optimize = Annotated[
    bool, Option(help="Rewrite the plan for speed, as by default. The results are the same.")
]
Ids = Annotated[
    list[str] | None, Option("--id", metavar="COLUMN", help="The id column: once, or once for each input.")
]
Names = Annotated[
    list[str] | None, Option("--name", metavar="NAME", help="A source name, once for each input.")
]
Renames = Annotated[
    list[str] | None,
    Option("--rename", metavar="OLD=NEW", help="Read an input's column OLD as the model's NEW."),
]
Frequencies = Annotated[
    list[str] | None,
    Option("--frequencies", metavar="COLUMN=TABLE", help="Take a column's term frequencies from a table."),
]


def takes(**groups: Callable[..., Any]) -> Callable[[Command], Command]:
    """Give a command the parameters of each group as options. It receives what the group makes of them."""

    def extended(command: Command) -> Command:
        added = {keyword: inspect.signature(group).parameters for keyword, group in groups.items()}
        job, *own = (
            each for name, each in inspect.signature(command).parameters.items() if name not in groups
        )
        keywords = [*own, *(each for parameters in added.values() for each in parameters.values())]

        @functools.wraps(command)
        def run(job: Any, **arguments: Any) -> None:
            for keyword, group in groups.items():
                arguments[keyword] = group(**{name: arguments.pop(name) for name in added[keyword]})
            command(job, **arguments)

        parameters = [job, *(each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in keywords)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return run

    return extended


def say(message: object) -> None:
    """Progress and summaries go to standard error, so that standard output holds only data."""
    with suppress(OSError):  # A log that nobody reads any more is no reason to fail.
        print(message, file=sys.stderr)


def summarise(summary: str) -> None:
    """With --quiet, only the lines that need attention."""
    is_quiet = logging.getLogger("sqlfs").level > logging.WARNING
    if lines := [
        each for each in summary.splitlines() if not is_quiet or each.startswith(("Warning", "Unsure"))
    ]:
        say("\n".join(lines))


def set_up_logging(verbose: bool, quiet: bool) -> None:
    if verbose and quiet:
        raise InputError("Give --verbose or --quiet, not both.")
    logging.getLogger("sqlfs").setLevel(
        logging.INFO if verbose else logging.ERROR if quiet else logging.NOTSET
    )
    if verbose:
        logging.basicConfig(format="%(asctime)s %(name)s: %(message)s")


def mapping(entries: Sequence[str] | None, flag: str) -> dict[str, str]:
    pairs = [entry.partition("=") for entry in entries or ()]
    for key, equals, value in pairs:
        if not (key and equals and value):
            raise InputError(f"{flag} takes NAME=VALUE, not {key + equals + value!r}.")
    return {key: value for key, _, value in pairs}


def one_or_each(values: Sequence[str] | None) -> Any:
    return None if not values else values[0] if len(values) == 1 else list(values)
