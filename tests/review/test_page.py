"""The review page in headless Chromium, against a running server."""

import csv
from contextlib import contextmanager

import pytest
from chromium import MARKUP, PHONE, WIDE, launched, press, ready
from playwright.sync_api import expect
from support import simple

pytestmark = pytest.mark.xdist_group("browser")
expect.set_options(timeout=60_000)

# Typed within the page, so that a busy machine cannot put pauses between the letters.
TYPE = """word => [...word].forEach(
    key => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})))"""


@pytest.fixture(scope="module")
def browser():
    with launched() as chromium:
        yield chromium


@contextmanager
def opened(browser, server, device=WIDE):
    """The page. It must raise nothing, and ask nothing of any other server."""
    trouble = []
    with browser.new_context(**device) as context:
        page = context.new_page()
        for event in ("pageerror", "dialog"):
            page.on(event, lambda what: trouble.append(what))
        page.on("request", lambda each: f"//127.0.0.1:{server.port}/" in each.url or trouble.append(each))
        page.goto(server.url)
        yield page
    assert trouble == []


def test_answers_are_saved_undone_changed_and_cleared(browser, server):
    with opened(browser, server) as page:
        first, second = press(page, "m"), press(page, "n")
        ready(page)
        assert server.saved() == [(*first, "match"), (*second, "non-match")]
        expect(page.locator("#progress")).to_contain_text("2 answers")

        page.keyboard.press("z")
        expect(page.locator("#count")).to_have_text("1")
        expect(page.locator(".card:visible thead bdi")).to_have_text(second)
        press(page, "u")
        expect(page.locator("#count")).to_have_text("2")
        page.click("text=What the model thinks")
        expect(page.locator(".why .verdict")).to_contain_text("Chance of a match")

        page.click("nav >> text=Answers")
        page.reload()
        rows = page.locator(".answer")
        expect(rows.locator("[aria-pressed=true]")).to_have_text(["Unsure", "Match"])
        rows.nth(1).locator(".non-match").click()
        rows.nth(0).locator("text=Clear").click()
        expect(rows.locator("[aria-pressed=true]")).to_have_text(["Non-match"])
        assert server.saved() == [(*first, "non-match")]


def test_a_double_click_or_stray_typing_labels_nothing_unseen(browser, server):
    with opened(browser, server) as page:
        first = ready(page)
        page.dblclick(".answers .match")
        second = ready(page)
        # The second click of a slow double click, which lands on the next pair.
        page.dispatch_event(".answers .match", "click", {"detail": 2})
        page.dispatch_event("body", "keydown", {"key": "m", "repeat": True})
        page.evaluate(TYPE, "summon")
        assert ready(page) == second

        page.click("nav >> text=Find")
        page.locator(".finder input").press_sequentially("mun")
        page.locator(".finder input").blur()
        page.keyboard.press("m")
        expect(page.locator(".finder [role=status]")).to_contain_text("record")
        assert server.saved() == [(*first, "match")]


def test_any_two_records_are_found_compared_and_joined(browser, server):
    with opened(browser, server) as page:
        page.click("nav >> text=Find")
        page.fill(".finder input", "ÓSKHOLM isab")
        page.locator(".hit .link summary").first.click()
        expect(page.locator(".hit .evidence")).to_contain_text("dob: same")
        page.click(".hit .focus >> text=Compare")
        page.fill(".finder input", "joaodalley4")
        page.click(".hit .focus:has-text('300') >> text=Compare")
        expect(page.locator("#comparison .verdict")).to_contain_text("different clusters")

        page.click("#comparison .match")
        page.click("text=Update the clusters")
        expect(page.locator(".hit .records tbody")).to_contain_text("Oskholm")
        assert server.saved() == [("40", "300", "match")]


def test_on_a_phone_it_works_by_touch(browser, server):
    with opened(browser, server, PHONE) as page:
        asked = ready(page)
        buttons = page.locator(".answers:visible").bounding_box()
        assert buttons["y"] + buttons["height"] <= PHONE["viewport"]["height"] + 1
        page.tap(".answers:visible .unsure")
        expect(page.locator("#count")).to_have_text("1")

        server.call("audit", fresh=True)
        page.tap("nav >> text=Audit")
        expect(page.locator("#measured")).to_contain_text("0 right")
        audited = ready(page)
        page.tap(".answers:visible .match")
        expect(page.locator("#measured")).to_contain_text(
            "Measured precision 100%, with a 95% interval of 20.7%"
        )
        assert server.saved() == [(*asked, "unsure"), (*audited, "match")]
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_in_a_linkage_markup_and_formulas_stay_text(browser, served, tmp_path):
    inputs = {
        "a": [["=1+1", MARKUP, MARKUP], ["b", "y", "z"]],
        "b": [[MARKUP, MARKUP, MARKUP], ["b", "y", "z"]],
    }
    for name, rows in inputs.items():
        with (tmp_path / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["id", "a", MARKUP], *rows])
    simple(label=MARKUP).save(tmp_path / "m.json")
    job = [
        tmp_path / "a.csv",
        tmp_path / "b.csv",
        "--model",
        tmp_path / "m.json",
        "--name",
        MARKUP,
        "--name",
        "@b",
    ]

    with served(tmp_path / "labels.csv", *job) as server, opened(browser, server) as page:
        page.click("nav >> text=Find")
        page.fill(".finder input", "=1+1 '\"")
        page.locator(".hit .link summary").first.click()
        page.click(".hit .link .match")
        expect(page.locator("#count")).to_have_text("1")

        assert page.locator(".hit .pair tbody tr").nth(1).locator("th, td").all_inner_texts() == [MARKUP] * 3
        assert page.locator("img").count() == 0
        assert server.saved() == [(" =1+1", MARKUP, "match")]

        server.process.kill()
        page.click(".hit .link .non-match")
        expect(page.locator("#trouble")).to_contain_text("The server has stopped")
        expect(page.locator(".hit .link [aria-pressed=true]")).to_have_text("Match")
