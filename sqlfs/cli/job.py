"""The inputs of a command, and where its results go."""

import functools
import inspect
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from sqlfs.cli.options import Command, Frequencies, Ids, Names, Renames, mapping, one_or_each
from sqlfs.errors import OutputError
from sqlfs.guards import limits

if TYPE_CHECKING:
    from sqlfs.linker import Linker


@dataclass(frozen=True)
class Job:
    """Each field is an argument of every command that reads records."""

    inputs: Annotated[list[str], Argument(metavar="INPUT...", help="Data files or, with --db, tables.")]
    id: Ids = None
    db: Annotated[
        str | None, Option(metavar="PLACE", help="A DuckDB file or PostgreSQL URL that holds the inputs.")
    ] = None
    names: Names = None
    rename: Renames = None
    formats: Annotated[
        list[str] | None,
        Option("--format", metavar="COLUMN=SPELLING", help="dmy, mdy or a date pattern; or a decimal mark."),
    ] = None
    frequencies: Frequencies = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="The text encoding of the files.")] = None
    delimiter: Annotated[str | None, Option(metavar="CHAR", help="The character between fields.")] = None
    header_row: Annotated[
        int | None, Option(metavar="N", help="The row, from 1, that names the columns.")
    ] = None
    sheet: Annotated[str | None, Option(metavar="NAME", help="The worksheet to read.")] = None
    memory_limit: Annotated[str | None, Option(metavar="SIZE", help="DuckDB's memory, such as 2GB.")] = None
    threads: Annotated[int | None, Option(min=1, metavar="N", help="DuckDB's threads.")] = None
    temp_dir: Annotated[
        Path | None, Option(metavar="FOLDER", help="Where DuckDB spills what memory cannot hold.")
    ] = None
    max_pairs: Annotated[int, Option(min=0, metavar="N", help="The limit on candidate pairs.")] = limits.pairs
    max_length: Annotated[int, Option(min=1, metavar="N", help="The limit on a fuzzy value's length.")] = (
        limits.value_length
    )
    #: Not an argument. It follows from `-o table:NAME`, and only then is the database opened for writing.
    output_table: str | None = None

    @contextmanager
    def settings(self) -> Iterator[dict[str, Any]]:
        """The keyword arguments of a Linker, while its database is open."""
        from sqlfs.engines import Resources, check_new_table, open_database
        from sqlfs.files import ReadOptions

        limits.pairs, limits.value_length = self.max_pairs, self.max_length
        resources = Resources(self.memory_limit, self.threads, self.temp_dir)
        with ExitStack() as stack:
            place = vars(resources)
            if self.db:
                con = stack.enter_context(open_database(self.db, resources, self.output_table is not None))
                place = {"con": con}
                if self.output_table is not None:
                    check_new_table(con, self.output_table)
            yield {
                "id": one_or_each(self.id),
                "names": self.names or None,
                "rename": mapping(self.rename, "--rename"),
                "formats": mapping(self.formats, "--format"),
                "frequencies": mapping(self.frequencies, "--frequencies"),
                "read": ReadOptions(self.encoding, self.delimiter, self.header_row, self.sheet),
                **place,
            }

    @contextmanager
    def linker(self) -> Iterator["Linker"]:
        from sqlfs.linker import Linker

        with self.settings() as settings, Linker(*self.inputs, **settings) as linker:
            yield linker

    def check_output(self, path: Path | None, *also_read: str | Path | None, table: bool = True) -> None:
        """Refuse a bad destination before any long work."""
        from sqlfs.files import check_output

        if _table_name(path) is not None:
            if not (table and self.db):
                raise OutputError(f"Cannot write {path}: only results go to a table, and only with --db.")
        elif path is not None:
            tables = mapping(self.frequencies, "--frequencies").values()
            read = [Path(name) for name in (*self.inputs, self.db, *tables, *also_read) if name]
            check_output(path, inputs=read, formats=table)


def _table_name(output: Path | None) -> str | None:
    prefix, colon, name = str(output).partition(":")
    return name if colon and prefix == "table" else None


def deliver(result: Any, path: Path | None, order: Sequence[int] = ()) -> None:
    """Write a result where -o says. `order` holds the positions, from 1, of the columns that sort a file."""
    from sqlfs.engines import save_table
    from sqlfs.files import write, write_stdout

    if (name := _table_name(path)) is not None:
        save_table(result, name)
        return
    if hasattr(type(result), "to_duckdb"):  # A result that lives in PostgreSQL.
        result = result.to_duckdb()
    if order:
        result = result.order(", ".join(f"#{place}" for place in order))
    if path is None:
        write_stdout(result)
    else:
        write(result, path)


def reads_records(command: Command) -> Command:
    """Give a command the arguments of a Job, which it receives as its first parameter."""
    inputs, *shared, _ = inspect.signature(Job).parameters.values()
    _, *own = inspect.signature(command).parameters.values()
    parameters = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in (inputs, *own, *shared)]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {each.name: arguments.pop(each.name) for each in (inputs, *shared)}
        command(Job(**given, output_table=_table_name(arguments.get("output"))), **arguments)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
