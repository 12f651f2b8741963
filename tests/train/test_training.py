"""Training on records: dependence, labels, smoothing, diagnostics and refusals."""

import json
import math

import pytest
from invented import f1, frame, people, true_pairs
from support import run, table, weights

from sqlfs import Comparison, InputError, Level, Linker, Model, TrainingError, block_on, compare, write

NAMES = ["first_name", "surname", "address", "town", "postcode", "dob"]
MODEL = Model([compare.levenshtein(name, 1) for name in NAMES])


def matches(linker, model):
    return set(weights(linker.score(model, threshold=0.5)))


def test_families_at_one_address_are_people_not_households():
    rows = people(900, family=(2, 3, 4, 5), copies=(1, 1, 1, 2))
    linker = Linker(frame(rows), id="id")
    trained, plain = linker.train(MODEL), linker.train(MODEL, independent=True)

    assert trained.diagnostics.expected_matches == pytest.approx(len(true_pairs(rows)), rel=0.1)
    assert f1(matches(linker, trained), rows) > 0.93
    assert "counting twice" in str(trained.diagnostics)
    # Independent EM takes the households for the matches.
    assert plain.dependence == ()
    assert plain.diagnostics.expected_matches > 3 * len(true_pairs(rows))


def test_a_full_name_beside_its_parts_is_not_counted_twice():
    rows = people(900, errors=0.05, gaps=0.2)
    for row in rows:
        row["full"] = " ".join(filter(None, (row["first_name"], row["surname"]))) or None
    linker = Linker(frame(rows), id="id")
    without, beside = (
        linker.train(Model([compare.jaro_winkler(name) for name in names]))
        for names in (
            ["first_name", "surname", "dob", "address"],
            ["first_name", "surname", "dob", "address", "full"],
        )
    )

    assert beside.diagnostics.expected_matches == pytest.approx(len(true_pairs(rows)), rel=0.1)
    assert f1(matches(linker, beside), rows) > f1(matches(linker, without), rows) - 0.02


def test_households_without_any_duplicates_give_no_matches():
    linker = Linker(frame(people(1200, copies=(1,), family=(1, 2, 3))), id="id")

    assert matches(linker, linker.train(MODEL)) == set()


def test_data_without_duplicates_gives_no_matches_and_says_so():
    rows = people(1200, copies=(1,))
    linker = Linker(frame(rows), id="id")
    trained = linker.train(MODEL)

    assert matches(linker, trained) == set()
    assert "no duplicates" in str(trained.diagnostics)


def test_a_handful_of_duplicates_is_found():
    rows = people(1000, copies=(1,) * 150 + (2,), errors=0.05)
    linker = Linker(frame(rows), id="id")

    assert 3 <= len(true_pairs(rows)) <= 12
    assert matches(linker, linker.train(MODEL)) == true_pairs(rows)


def test_an_unseen_level_is_marked_and_finite(con, tmp_path):
    start = Model([compare.levenshtein("a", 1)])
    trained = Linker(table(con, a=["aaaa", "aaaa", "zzzz", "zzzz"]), con=con, id="id").train(start)
    same, one_edit, other = trained.comparisons[0].levels
    trained.save(tmp_path / "model.json")

    assert one_edit.observed == 0
    assert "unobserved" in repr(trained)
    assert same.weight > one_edit.weight > other.weight
    assert math.isfinite(
        weights(Linker(table(con, "u", a=["aaaa", "aaab"]), con=con, id="id").score(trained))[1, 2]
    )
    json.loads((tmp_path / "model.json").read_text(), parse_constant=pytest.fail)


def test_empty_and_constant_columns_add_no_weight_and_are_named():
    rows = [row | {"void": " ", "always": "x"} for row in people(300)]
    start = MODEL.replace(comparisons=[*MODEL.comparisons, compare.exact("void"), compare.exact("always")])
    trained = Linker(frame(rows), id="id").train(start)

    for name in ("void", "always"):
        assert {level.weight for level in trained.comparison(name).levels} == {0}
        assert any(repr(name) in advice for advice in trained.diagnostics.advice)


def test_the_case_of_a_column_name_changes_nothing():
    records = frame(people(300))
    renamed = records.rename_columns([name.title() for name in records.column_names])

    assert Linker(renamed, id="id").train(MODEL) == Linker(records, id="id").train(MODEL)


def test_fixed_parameters_stay_and_the_rest_make_room():
    levels = [Level("l.town = r.town", m=0.6, fixed="m"), Level()]
    pinned = [Level("l.dob = r.dob", m=0.7, u=0.002, fixed=True), Level(m=0.5, u=0.5)]
    start = Model([*MODEL.comparisons[:3], Comparison("town", levels), Comparison("dob", pinned)])
    trained = Linker(frame(people(500)), id="id").train(start)
    town, dob = trained.comparison("town").levels, trained.comparison("dob").levels

    assert [(level.m, level.u) for level in dob] == [(0.7, 0.002), (0.3, 0.998)]
    assert [level.m for level in town] == [0.6, 0.4]
    assert town[0].u == pytest.approx(0.8 / 30, rel=0.15)  # One of 30 towns, and neither has a typo.


def counted_m(rows, pairs, name):
    by_id = {row["id"]: row[name] for row in rows}
    both = [(by_id[a], by_id[b]) for a, b in pairs if by_id[a] and by_id[b]]
    return sum(a == b for a, b in both) / len(both)


@pytest.mark.parametrize("em", [True, False])
@pytest.mark.parametrize("filled", [1, 3])
def test_an_entity_column_even_partly_filled(em, filled):
    rows = people(700, errors=0.25)
    known = [row | {"entity": row["entity"] if row["entity"] % filled == 0 else None} for row in rows]
    trained = Linker(frame(known, truth=True), id="id").train(MODEL, entity="entity", em=em)
    labelled = true_pairs([row for row in known if row["entity"] is not None] if not em else rows)

    assert trained.comparison("surname").levels[0].m == pytest.approx(
        counted_m(rows, labelled, "surname"), abs=0.02
    )
    assert trained.diagnostics.expected_matches == pytest.approx(len(true_pairs(rows)), rel=0.05)


def test_labelled_pairs_alone_give_m():
    rows = people(600, errors=0.25)
    chosen = sorted(true_pairs(rows))[:200]
    labels = [(a, b, "match") for a, b in chosen] + [(1, 2, "non-match"), (3, 4, "unsure")]
    trained = Linker(frame(rows), id="id").train(MODEL, labels=labels, em=False)

    assert trained.comparison("dob").levels[0].m == pytest.approx(counted_m(rows, chosen, "dob"), abs=0.01)


def test_labels_can_say_that_households_are_the_entities():
    rows = people(600, family=(3, 4), copies=(1, 1, 2), errors=0, gaps=0)
    homes = [row | {"entity": row["address"]} for row in rows]
    labels = [(a, b, 1) for a, b in sorted(true_pairs(homes))[::20]]
    linker = Linker(frame(rows), id="id")

    assert f1(matches(linker, linker.train(MODEL, labels=labels)), homes) > 0.95


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([(1, 2, "perhaps")], "'perhaps'"),
        ([(1, 2, 1), (2, 1, 0)], "both match and non-match"),
        ([(1, 999, 1)], "'999'"),
    ],
)
def test_bad_labels_are_named(labels, message):
    with pytest.raises(InputError, match=message):
        Linker(frame(people(30)), id="id").train(MODEL, labels=labels)


@pytest.mark.parametrize(
    ("values", "rule", "message"),
    [
        (["x", "y", "z"], "l.a = r.a", r"find no pairs.*l\.a = r\.a"),
        (["x", "x", "y"], "l.a = r.a", "Nothing is left"),
    ],
)
def test_nothing_to_learn_from(con, values, rule, message):
    with pytest.raises(TrainingError, match=message):
        Linker(table(con, a=values), con=con, id="id").train(Model([compare.exact("a")], [rule]))


def test_poor_blocking_and_a_surprising_order_are_reported():
    upside_down = Comparison(
        "surname", [Level("l.surname <> r.surname", label="differs"), Level(label="same")]
    )
    start = Model([upside_down, *MODEL.comparisons[2:]], [block_on("dob", "address")])
    said = str(Linker(frame(people(800, errors=0.2)), id="id").train(start).diagnostics)

    assert "'same' is stronger evidence than 'differs'" in said
    assert "Blocking misses about" in said


def test_a_large_model_without_rules_gets_some():
    rows = people(2500)
    linker = Linker(frame(rows), id="id")
    trained = linker.train(MODEL)

    assert 0 < sum(count.pairs for count in linker.count_pairs(trained)) <= 2_000_000
    assert f1(matches(linker, trained), rows) > 0.98


def test_chosen_rules_do_not_clash_with_the_models_own_features():
    rows = people(1500)
    for row in rows:
        row["seen"] = f"2020-{row['entity'] % 12 + 1:02}-{row['entity'] % 28 + 1:02}"
        row["note"] = f"{row['first_name']} of {row['address']} in {row['town']}"
    own = [compare.date("seen"), compare.text("note", gram=3), compare.name("surname"), compare.date("dob")]
    linker = Linker(frame(rows), id="id")

    assert f1(matches(linker, linker.train(Model(own))), rows) > 0.97


def test_the_command_writes_a_trained_model(con, tmp_path):
    write(con.from_arrow(frame(people(200))), tmp_path / "people.csv")
    MODEL.save(tmp_path / "start.json")
    done = run(
        "train",
        "people.csv",
        "--id",
        "id",
        "--model",
        "start.json",
        "--independent",
        "-o",
        "m.json",
        cwd=tmp_path,
    )

    assert (done.returncode, done.stdout) == (0, "")
    assert "matching pairs" in done.stderr
    assert Model.load(tmp_path / "m.json") == Linker(tmp_path / "people.csv", id="id").train(
        MODEL, independent=True
    )
