"""The default method: groups merge in rounds, best first, on all the evidence between them.

A *link* joins two groups that have a scored pair between them. A few *delegates* speak for each group,
and a link is weighed by scoring all their pairs, whether or not blocking would find them.
"""

from dataclasses import replace

from sqlfs.cluster import evidence
from sqlfs.cluster.components import followed, named_by_first
from sqlfs.cluster.constraints import Constraints
from sqlfs.cluster.groups import Groups
from sqlfs.compiler.pairs import Pairing
from sqlfs.compiler.scoring import weights_query
from sqlfs.parts.spec import Spec
from sqlfs.prepare import Prepared
from sqlfs.sql.template import render

#: How many bits under the threshold a pair, or a link, may be and still get another look.
REACH = 4.0
#: Records that all match each other by this many bits over the threshold need no weighing.
SURE = 6.0
_DELEGATES = 8


def merged(prepared: Prepared, model: Spec, edges: str, cut: float, constraints: Constraints) -> str:
    """Store each merged record as a `node`, with its cluster's first record as its `leader`."""
    engine, by_source = prepared.engine, prepared.plan.mode == "link"
    given = {"marks": constraints.marks, "bound": constraints.bound}
    rounds = [engine.store(render("cluster/cliques", edges=edges, cut=cut + SURE, **given), "moves")]
    links = f"(SELECT key_l, key_r, weight, weight - match_weight AS shift FROM {edges} AS e)"
    groups = Groups.of(links, constraints.marks, constraints.vetoes).moved(engine, rounds[0])
    if engine.count(groups.links):
        contested = render("cluster/contested", records=prepared.table, moves=rounds[0], links=groups.links)
        records = engine.store(contested, "contested")
        followers = prepared.crowds and prepared.crowds.followers
        weighing = {
            "scored": weights_query(
                prepared.plan, model, Pairing.of(records, "sqlfs_wanted"), details=True
            ).sql,
            "pooled": evidence.pooled(model, "sqlfs_across", "sqlfs_parties"),
            "floor": cut - REACH,
        }
        delegates = f"({render('cluster/first_delegates', records=records, followers=followers)})"
        while True:
            tables = {"links": groups.links, "by_source": by_source}
            drawing = render(
                "cluster/delegates", delegates=delegates, moves=rounds[-1], most=_DELEGATES, **tables
            )
            delegates = engine.store(drawing, "delegates")
            links = engine.store(render("cluster/weigh", delegates=delegates, **tables, **weighing), "links")
            engine.drop(groups.links, groups.delegates or "")
            groups = replace(groups, links=links, delegates=delegates)
            rounds.append(groups.merges(engine, cut, len(rounds)))
            if not engine.count(rounds[-1]):
                break
            groups = groups.moved(engine, rounds[-1])
        engine.drop(records)
    groups.drop(engine)
    return named_by_first(engine, followed(engine, rounds, keep_later=True))
