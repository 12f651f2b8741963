"""The results that dedupe and link can write."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from sqlfs.cli import options
from sqlfs.cli.job import Job, deliver
from sqlfs.cli.options import mapping, say
from sqlfs.errors import InputError, OutputError

if TYPE_CHECKING:
    from sqlfs.result import Result


def _file(help: str) -> Any:
    return Option(metavar="FILE", help=help)


@dataclass(frozen=True)
class Results:
    output: options.Output = None
    save_model: Annotated[Path | None, _file("Write the model that was used.")] = None
    summary: Annotated[Path | None, _file("Write the summary as JSON.")] = None
    pairs: Annotated[Path | None, _file("Write the pairs that reach the threshold.")] = None
    membership: Annotated[Path | None, _file("Write each record's confidence.")] = None
    statistics: Annotated[Path | None, _file("Write each cluster's size, density and weakest link.")] = None
    golden: Annotated[Path | None, _file("Write one record for each cluster.")] = None
    keep: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN=RULE", help="For --golden: commonest, longest, latest:COLUMN or source:NAME,NAME."
        ),
    ] = None
    report: Annotated[Path | None, _file("Write an HTML report, which needs no network.")] = None
    records: Annotated[bool, Option(help="Whether the report may show ids and values.")] = True
    truth: Annotated[
        str | None, Option(help="For --report: an entity column, a table of entities, or labels.")
    ] = None

    @property
    def _tables(self) -> dict[str, Path | None]:
        return {name: getattr(self, name) for name in ("pairs", "membership", "statistics", "golden")}

    def check(self, job: Job, *also_read: Any) -> None:
        """Refuse bad destinations before any long work."""
        read = [*also_read, self.truth]
        check_outputs(job, [self.output, *self._tables.values()], [self.save_model, self.summary], read)
        if mapping(self.keep, "--keep") and self.golden is None:
            raise InputError("--keep chooses the values of golden records. Add --golden FILE.")
        if self.report is not None:
            from sqlfs.report.page import check_path

            check_path(self.report)
            job.check_output(self.report, *read, table=False)
        elif self.truth is not None or not self.records:
            raise InputError("--truth and --no-records shape the report. Add --report FILE.html.")

    def write(self, result: "Result") -> None:
        # A mistake in a golden rule must come before any file is written.
        extras = {
            path: result.golden(mapping(self.keep, "--keep")) if name == "golden" else getattr(result, name)
            for name, path in self._tables.items()
            if path is not None
        }
        if self.save_model is not None:
            result.model.save(self.save_model)
        if self.summary is not None:
            from sqlfs.files.atomic import atomic_path

            with atomic_path(self.summary) as draft:
                draft.write_text(json.dumps(result.facts, indent=2, default=str) + "\n", encoding="utf-8")
        for path, table in extras.items():
            deliver(table, path, order=(1, 2))
        deliver(result.clusters, self.output, order=result._order)
        say(result.summary)
        if self.report is not None:
            result.report(self.report, truth=self.truth, records=self.records)


def check_outputs(job: Job, tables: list[Path | None], others: list[Path | None], read: list[Any]) -> None:
    for path in tables:
        job.check_output(path, *read)
    for path in others:
        job.check_output(path, *read, table=False)
    paths = [path.resolve() for path in (*tables, *others) if path is not None]
    for path in paths:
        if paths.count(path) > 1:
            raise OutputError(f"Two results would both be written to {path.name}. Give each its own file.")
    if any(str(path).startswith("table:") for path in tables[1:]):
        raise OutputError("Only -o can write to a table. Give the other results a file each.")
