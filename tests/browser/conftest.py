import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.jupyterlab import PATIENCE
from tools.browser import system_chromium

OFF_THIS_MACHINE = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_chromium())
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
        context.set_default_timeout(1000 * PATIENCE)
        context.route(OFF_THIS_MACHINE, lambda route: route.abort())  # Formgrader's MathJax.
        yield context.new_page()
