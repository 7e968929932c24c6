"""A project with release 1.0.0 of `kit` installed, and 2.0.0 in an index on loopback."""

import zipfile

from tests.helpers import tools
from tests.helpers.index import Index


class Upgrade:
    def __init__(self, box):
        self.box = box
        self.index = Index()
        empty = box.folder / "no releases"  # in place of whatever the machine's own pip.conf adds
        empty.mkdir()
        settings = f"index-url = {self.index.url}/simple\nextra-index-url = {empty.as_uri()}\nretries = 0\n"
        box.add({"../user/.config/pip/pip.conf": f"[global]\n{settings}find-links = {empty.as_uri()}\n"})
        box.add({"../user/.npmrc": f"registry={self.index.url}\nfetch-retries=0\nupdate-notifier=false\n"})
        box.add({".gitignore": ".venv\nnode_modules\n"})

    @property
    def site(self):
        if not (self.box.root / ".venv").exists():
            tools.sh(tools.PYTHON, "-m", "venv", "--without-pip", self.box.root / ".venv")
        return next(self.box.root.glob(".venv/lib/*/site-packages"))

    def python(self, old, new):
        self.install("kit", old)
        self.index.wheel("kit", "2.0.0", new)

    def install(self, name, code, requires=""):
        zipfile.ZipFile(self.index.wheel(name, "1.0.0", code)).extractall(self.site)
        if requires:
            with open(self.site / f"{name}-1.0.0.dist-info/METADATA", "a") as metadata:
                metadata.write(f"Requires-Dist: {requires}\n")

    def node(self, old, new, **new_fields):
        self.box.add({"package.json": {"dependencies": {"kit": "*"}}})
        self.install_node("kit", old)
        self.index.tarball("kit", "2.0.0", new, **new_fields)

    def install_node(self, name, code, **fields):
        manifest = {"name": name, "version": "1.0.0", **fields}
        self.box.add({f"node_modules/{name}/package.json": manifest, f"node_modules/{name}/index.js": code})

    def report(self, *arguments, code):
        return self.box.json("impact", *arguments, "--json", code=code)


def places(report):
    return [(finding["file"], finding["line"], finding["found_by"]) for finding in report["findings"]]


def marked(path, text, found_by="call"):
    """The lines that say that they break."""
    return [(path, number, found_by) for number, line in enumerate(text.split("\n"), 1) if line.endswith("breaks")]
