import sys
from pathlib import Path

from apiproof.cli import doctor
from apiproof.support import home, libraries
from apiproof.support.bundles import BUNDLES


def test_each_file_of_pins_has_one_bundle():
    pins = sorted(str(path) for path in Path(home.PACKAGE, "requirements").iterdir())
    assert sorted(bundle.pins for bundle in BUNDLES.values()) == pins


def test_the_names_that_callers_use_are_in_the_table():
    assert {libraries.LIBRARY, libraries.PYTEST, libraries.PIP, libraries.OLD_PIP, libraries.TYPESCRIPT} <= set(BUNDLES)


def test_doctor_imports_the_libraries_that_scraping_needs(monkeypatch):
    for name in ("bs4", "markdownify", "protego"):
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, name, None)
            assert doctor._build_libraries().detail.startswith(f"{name} cannot be imported")
