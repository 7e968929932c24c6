"""What is odd about single frameworks, hosts and libraries. The general rules read this table, and name none."""

from __future__ import annotations

from apiproof.support.struct import Struct


class Framework(Struct):
    name: str
    # Packages that it makes up. A project that depends on a real package of the name gets that instead.
    virtual_names: tuple[str, ...] = ()
    virtual_prefixes: tuple[str, ...] = ()
    real_prefixes: tuple[str, ...] = ()  # exceptions to the line above
    # What it adds to a project that has the marker file or the dependency.
    marker_file: str | None = None
    dependency: str | None = None
    aliases: tuple[str, ...] = ()
    source_root: str | None = None
    # Packages that hold only fonts or styles.
    asset_prefixes: tuple[str, ...] = ()


FRAMEWORKS = (
    Framework("Atom", virtual_names=("atom",)),
    Framework(
        "Docusaurus",
        virtual_prefixes=("@docusaurus/", "@generated/", "@site/", "@theme/", "@theme-init/", "@theme-original/"),
        real_prefixes=(
            "@docusaurus/plugin-",
            "@docusaurus/theme-",
            "@docusaurus/preset-",
            "@docusaurus/utils",
            "@docusaurus/core",
        ),
    ),
    Framework("Electron", virtual_names=("electron-original-fs", "original-fs")),
    Framework("Ember", virtual_prefixes=("@ember/",), real_prefixes=("@ember/test-", "@ember/render-modifiers")),
    Framework("Fontsource", asset_prefixes=("@fontsource",)),
    Framework("k6", virtual_names=("k6",)),
    Framework("Meteor", virtual_names=("meteor",)),
    Framework("Next", dependency="next", aliases=("server-only", "client-only")),
    Framework("Qwik", virtual_prefixes=("@qwik-",), real_prefixes=("@qwik-ui/",)),
    Framework("Rails", marker_file="Gemfile", source_root="app/javascript"),
    Framework("Salesforce", marker_file="sfdx-project.json", aliases=("lwc", "lightning", "c", "@salesforce")),
    Framework("Sapper", virtual_prefixes=("@sapper/",)),
    Framework("UnoCSS", virtual_names=("uno.css",)),
    Framework("VitePress and VuePress", virtual_prefixes=("@internal/", "@siteData")),
    Framework("VS Code", virtual_names=("vscode",)),
    Framework("Windi CSS", virtual_names=("windi.css",)),
    Framework("Yarn", virtual_names=("pnpapi",)),
)
MARKER_FILES = tuple(framework.marker_file for framework in FRAMEWORKS if framework.marker_file)


def is_virtual(name: str) -> bool:
    for framework in FRAMEWORKS:
        if name in framework.virtual_names:
            return True
        if name.startswith(framework.virtual_prefixes) and not name.startswith(framework.real_prefixes):
            return True
    return False


def holds_only_assets(specifier: str) -> bool:
    return any(specifier.startswith(framework.asset_prefixes) for framework in FRAMEWORKS)


def in_use(file_names: list[str], dependencies: dict[str, str]) -> list[Framework]:
    """The frameworks that a folder's files, or the dependencies declared for it, give away."""
    return [
        framework
        for framework in FRAMEWORKS
        if framework.marker_file in file_names or framework.dependency in dependencies
    ]
