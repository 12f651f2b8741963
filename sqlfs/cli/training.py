"""The command that trains a model, and the options of every command that may."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import sqlfs
from sqlfs.cli.job import Job, reads_records
from sqlfs.cli.options import mapping, say, takes
from sqlfs.cli.outputs import Outputs

Always = Annotated[
    list[str] | None,
    Option(
        metavar="CONDITION", help="Join the pairs for which this holds; repeatable. Default: the model's."
    ),
]
Never = Annotated[
    list[str] | None,
    Option(
        metavar="CONDITION", help="Part the pairs for which this holds; repeatable. Default: the model's."
    ),
]


def hard_rule_options(always: Always = None, never: Never = None) -> dict[str, Any]:
    return {kind: rules for kind, rules in (("always", always), ("never", never)) if rules}


def training_options(
    labels: Annotated[str | None, Option(help="Known pairs: a table of id_l, id_r and label.")] = None,
    entity: Annotated[str | None, Option(help="A column that names the entity, where it is known.")] = None,
    em: Annotated[bool, Option(help="Learn from unlabelled pairs too.")] = True,
    independent: Annotated[bool, Option("--independent", help="Add no dependence terms.")] = False,
    use: Annotated[
        list[str] | None, Option(help="With no model: compare only this column; repeatable.")
    ] = None,
    ignore: Annotated[list[str] | None, Option(help="With no model: leave out this column.")] = None,
    kinds: Annotated[
        list[str] | None, Option("--kind", metavar="COLUMN=KIND", help="With no model: what a column holds.")
    ] = None,
    roles: Annotated[
        list[str] | None,
        Option("--role", metavar="COLUMN=ROLE", help="What a column does, such as shared or identifying."),
    ] = None,
    blocking: Annotated[
        list[str] | None, Option("--block", help="A blocking rule, as SQL; repeatable.")
    ] = None,
    always: Always = None,
    never: Never = None,
) -> dict[str, Any]:
    """The options that the user gave, as the API takes them."""
    given: dict[str, Any] = {"labels": labels, "entity": entity, "independent": independent, "use": use}
    given |= {
        "ignore": ignore,
        "kinds": mapping(kinds, "--kind"),
        "roles": mapping(roles, "--role"),
        "blocking": blocking,
        **hard_rule_options(always, never),
    }
    return {name: value for name, value in given.items() if value} | ({} if em else {"em": False})


@reads_records
@takes(training=training_options)
def train(
    job: Job,
    *,
    output: Annotated[Path, Option("-o", "--output", help="The model file to write.")],
    model: Annotated[Path | None, Option(help="Comparisons and rules to train. Default: build them.")] = None,
    training: dict[str, Any],
) -> None:
    """Estimate a model's parameters from the data, with no labels needed."""
    outputs = Outputs((), [output], model, [training.get("labels")])
    loaded = None if model is None else sqlfs.Model.load(model)
    with job.linker(outputs) as linker:
        trained = linker.train(loaded, **training)
        trained.save(output)
        learned = trained.diagnostics
        assert learned is not None
        lines = [*learned.warnings, *learned.doubts] if job.quiet else [*linker.notes, str(learned)]
        if lines:
            say("\n".join(lines))
