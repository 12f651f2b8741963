"""The engine interface. Every stage writes DuckDB SQL and runs it through this."""

import itertools
import secrets
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlfs.dialects import Dialect
from sqlfs.engines.progress import progress_bar
from sqlfs.errors import InputError
from sqlfs.files import ReadOptions
from sqlfs.sql.template import render


@dataclass(frozen=True)
class Resources:
    """What an embedded DuckDB may use."""

    memory_limit: str | None = None
    threads: int | None = None
    temp_dir: str | Path | None = None


@dataclass(frozen=True)
class Table:
    """Something that the user handed over, made readable by SQL."""

    #: Its table name or file stem, if it has one.
    name: str | None
    #: How to write it in a FROM clause, as DuckDB SQL.
    sql: str
    #: Whether it came from a file with no types.
    untyped: bool = False


class Engine(ABC):
    """Runs statements, and keeps track of the temporary tables that it makes."""

    dialect: Dialect

    def __init__(self) -> None:
        # Unique names let any number of jobs share one connection.
        self._prefix = f"sqlfs_{secrets.token_hex(4)}"
        self._numbers = itertools.count(1)
        self._tables: list[str] = []
        self._kept: set[str] = set()

    @abstractmethod
    def fetch(self, sql: str) -> list[tuple[Any, ...]]:
        """The rows of a small query, as plain Python values."""

    @abstractmethod
    def columns(self, table: str) -> dict[str, str]:
        """A table's columns in order, with DuckDB's names for their types."""

    @abstractmethod
    def open(self, data: Any, options: ReadOptions, expected: Collection[str] = ()) -> Table:
        """Make an input readable. `expected` names columns that help to find a file's header."""

    @abstractmethod
    def _find(self, name: str) -> Table | None:
        """The table or view of this name. None, or an InputError, if there is none."""

    def has_table(self, name: str) -> bool:
        with suppress(InputError):
            return self._find(name) is not None
        return False

    @abstractmethod
    def view(self, table: str) -> Any:
        """A stored table as this engine's users like to hold it."""

    @abstractmethod
    def _create(self, table: str, sql: str, order: Sequence[str]) -> None:
        """Store a query's rows as a temporary table."""

    @abstractmethod
    def _drop(self, table: str) -> None:
        """Drop a temporary table if it exists, and never fail."""

    def _new_table(self, hint: str) -> str:
        self._tables.append(f"{self._prefix}_{next(self._numbers)}_{hint}")
        return self._tables[-1]

    def store(self, sql: str, hint: str = "work", order: Sequence[str] = ()) -> str:
        """Store a query's rows and return the table's name. `order` names columns worth sorting by."""
        table = self._new_table(hint)
        self._create(table, sql, order)
        return table

    def store_rows(
        self, columns: Mapping[str, str], rows: Sequence[Sequence[Any]], hint: str = "rows"
    ) -> str:
        """Store a few rows of Python values. `columns` gives names and DuckDB types."""
        return self.store(render("rows", columns=columns, rows=rows), hint)

    def one(self, sql: str) -> tuple[Any, ...]:
        (row,) = self.fetch(sql)
        return row

    def count(self, table: str) -> int:
        return int(self.one(f"SELECT count(*) FROM {table} AS t")[0])

    @property
    def tables(self) -> tuple[str, ...]:
        """The temporary tables that now exist."""
        return tuple(self._tables)

    def keep(self, table: str) -> str:
        """Let a table outlive the scratch in which it was made, until it is dropped or the engine closes."""
        self._kept.add(table)
        return table

    def result(self, sql: str, hint: str) -> Any:
        """Store a query's rows for the user."""
        return self.view(self.keep(self.store(sql, hint)))

    def drop(self, *tables: str) -> None:
        for table in tables:
            if table in self._tables:
                self._drop(table)
                self._tables.remove(table)
                self._kept.discard(table)

    @contextmanager
    def scratch(self) -> Iterator[None]:
        """Drop the tables made inside: all of them after an error, otherwise all that are not kept."""
        earlier = set(self._tables)
        try:
            yield
            earlier |= self._kept
        finally:
            self.drop(*(table for table in reversed(self._tables) if table not in earlier))

    def working(self, task: str) -> AbstractContextManager[None]:
        """Show a progress bar if the work inside takes long and somebody is watching."""
        return progress_bar(task)

    def close(self) -> None:
        self.drop(*reversed(self._tables))
