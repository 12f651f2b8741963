"""Probabilistic record linkage, compiled to SQL."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sqlfs import charts as charts
    from sqlfs import compare as compare
    from sqlfs.cluster.lookup import Index as Index
    from sqlfs.cluster.update import Update as Update
    from sqlfs.compare.blocking import block_on as block_on
    from sqlfs.engines import write_tables as write_tables
    from sqlfs.errors import *  # noqa: F403
    from sqlfs.evaluation.audit import Audit as Audit
    from sqlfs.evaluation.clusters import evaluate as evaluate
    from sqlfs.evaluation.figures import Evaluation as Evaluation
    from sqlfs.explain.explanation import Explanation as Explanation
    from sqlfs.files import ReadOptions as ReadOptions
    from sqlfs.files import write as write
    from sqlfs.guards import limits as limits
    from sqlfs.jobs import dedupe as dedupe
    from sqlfs.jobs import link as link
    from sqlfs.jobs import match as match
    from sqlfs.jobs import update as update
    from sqlfs.linker import Linker as Linker
    from sqlfs.model import Model as Model
    from sqlfs.parts.comparison import *  # noqa: F403
    from sqlfs.parts.dependence import Dependence as Dependence
    from sqlfs.parts.features import *  # noqa: F403
    from sqlfs.redaction import messages as messages
    from sqlfs.result import Result as Result
    from sqlfs.reviewing import Review as Review
    from sqlfs.weights import *  # noqa: F403

# Each public name is imported when it is first used, which keeps `import sqlfs` instant.
_EXPORTS = {
    "cluster.lookup": "Index",
    "cluster.update": "Update",
    "compare.blocking": "block_on",
    "errors": "EngineError InputError LimitError ModelError OutputError SqlfsError SqlfsWarning "
    "TrainingError UnsupportedError",
    "evaluation.audit": "Audit",
    "evaluation.clusters": "evaluate",
    "evaluation.figures": "Evaluation",
    "explain.explanation": "Explanation",
    "files": "ReadOptions write",
    "guards": "limits",
    "jobs": "dedupe link match update",
    "redaction": "messages",
    "engines": "write_tables",
    "result": "Result",
    "reviewing": "Review",
    "linker": "Linker",
    "model": "Model",
    "parts.comparison": "Comparison Level TermFrequency",
    "parts.dependence": "Dependence",
    "parts.features": "Count Derived Lookup Neighbours Normalised Synonyms Tokens",
    "weights": "bayes_factor bayes_factor_to_weight match_weight odds_to_probability odds_to_weight "
    "probability_to_odds probability_to_weight weight_to_bayes_factor weight_to_odds weight_to_probability",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

__all__ = sorted([*_HOMES, "charts", "compare"])


def __getattr__(name: str) -> Any:
    if name in ("charts", "compare"):
        return import_module(f"sqlfs.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'sqlfs' has no attribute {name!r}")
    return getattr(import_module(f"sqlfs.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
