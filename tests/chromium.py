"""Headless Chromium, for the tests of the report and the review page."""

import os
import shutil
from contextlib import contextmanager

import pytest

MARKUP = "</script><img src=x onerror=alert(1)><b>'\"&amp;{{1}}"
WIDE = {"viewport": {"width": 1200, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


@contextmanager
def launched():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs Chromium: run .ci/browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


def ready(page):
    """Wait until the pair on the desk takes a label, and give its ids."""
    page.wait_for_selector(".desk:visible .match[aria-disabled=false]")
    return page.locator(".card:visible thead bdi").all_inner_texts()


def press(page, key):
    """Label the pair on the desk by a key, and give its ids."""
    ids = ready(page)
    page.keyboard.press(key)
    return ids
