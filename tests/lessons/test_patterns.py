import pytest
from packaging.specifiers import SpecifierSet

from apiproof.lessons import patterns
from apiproof.lessons.lesson import Lesson
from apiproof.packages.package import Package
from apiproof.source.code import Code

IMPORT = "import yaml from 'js-yaml'"
HEADERS = {
    "jsx": f"{IMPORT};",
    "typescript": f"{IMPORT};",
    "vue": f"<script setup>{IMPORT}</script>",
    "svelte": f"<script>{IMPORT}</script>",
    "astro": f"---\n{IMPORT}\n---",
}


def flagged_lines(text, language="jsx", name="js-yaml.safeLoad", **check):
    matches = patterns.in_code({"name": name, **check}, Code(language, (text,)), {name.partition(".")[0]})
    return sorted({match.line for match in matches})


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("jsx", "<p>It's {yaml.safeLoad(s)}</p>"),
        ("jsx", "<p>http://a {yaml.safeLoad}</p>"),
        ("jsx", "<p title='\\' a={yaml.safeLoad(s)} />"),
        ("jsx", "<yaml.safeLoad />"),
        ("jsx", "`it's ${yaml.safeLoad(s)}`"),
        ("jsx", "`${a}` + yaml.safeLoad(s) + `b`"),
        ("jsx", "/'/.test(yaml.safeLoad(s))"),
        ("jsx", "/[/*]/.test(yaml.safeLoad(s))"),
        ("jsx", "a / yaml.safeLoad(s) / b"),
        ("jsx", "f = <T,>(s: T) => yaml.safeLoad(s)"),
        ("typescript", "<any>yaml.safeLoad(s)"),
        ("vue", "<template><p>It's {{ f({ a: yaml.safeLoad(s) }) }}</p></template>"),
        ("vue", '<template><p :title="yaml.safeLoad(s)" /></template>'),
        ("vue", '<template><p v-if="a > yaml.safeLoad(s)" /></template>'),
        ("vue", "<template><yaml.safeLoad /></template>"),
        ("svelte", "<p>It's {yaml.safeLoad(s)}</p>"),
        ("svelte", '<p title="a {yaml.safeLoad("b")}" />'),
        ("svelte", "{#if a}b{/if}{#if yaml.safeLoad(s)}c{/if}"),
        ("svelte", "<p use:yaml.safeLoad />"),
        ("astro", "{a && <p>It's {yaml.safeLoad(s)}</p>}"),
        ("astro", "<p title={yaml.safeLoad(s)} />"),
    ],
)
def test_a_use_in_code_is_found(language, line):
    text = f"{HEADERS[language]}\n{line}"
    assert flagged_lines(text, language) == [text.count("\n") + 1]


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("jsx", "<p>yaml.safeLoad(s) is gone</p>"),
        ("jsx", "<p title='a\nyaml.safeLoad(s)' />"),
        ("jsx", "<p>{/* yaml.safeLoad(s) */}</p>"),
        ("jsx", "`${a} yaml.safeLoad(s)`"),
        ("jsx", "`$5 for yaml.safeLoad(s)`"),
        ("jsx", "`${`${a} yaml.safeLoad(s)`}`"),
        ("jsx", "/yaml.safeLoad/.test(s)"),
        ("jsx", "/'/; 'yaml.safeLoad(s)'"),
        ("jsx", "/'/ /*\nyaml.safeLoad(s) */"),
        ("vue", "<template><p>yaml.safeLoad(s) {yaml.safeLoad(s)}</p></template>"),
        ("vue", '<template><p title="yaml.safeLoad(s)" /></template>'),
        ("vue", "<template><!-- {{ yaml.safeLoad(s) }} --></template>"),
        ("vue", "<docs>{{ yaml.safeLoad(s) }}</docs>"),
        ("svelte", "<p>yaml.safeLoad(s) {'yaml.safeLoad(s)'}</p>"),
        ("svelte", "<style>a { b: yaml.safeLoad(s) }</style>"),
        ("astro", '<p title="{yaml.safeLoad(s)}" />'),
        ("astro", "{a && <p>yaml.safeLoad(s)</p>}"),
    ],
)
def test_the_same_words_outside_code_are_not(language, line):
    assert flagged_lines(f"{HEADERS[language]}\n{line}", language) == []


def test_a_comment_in_an_import_binds_nothing():
    assert flagged_lines("import {\n  load, // not safeLoad\n} from 'js-yaml'\nfunction safeLoad() {}") == []


def test_a_local_name_may_hold_the_name_of_the_module():
    assert flagged_lines("import { parse as yamlParse } from 'yaml'\nyamlParse(s)", name="yaml.parse") == [1, 2]


def test_a_substitution_is_not_an_option():
    assert flagged_lines(f"{IMPORT}\nyaml.safeLoad(`${{json}}`)\nyaml.safeLoad(s, {{json}})", keyword="json") == [3]


def test_an_html_tag_is_not_a_use():
    assert flagged_lines("import { button as b } from 'ui'\nx = <b>a</b>", name="ui.button") == [1]


def covers(versions, version, ecosystem="pypi"):
    lesson = Lesson("x", "lesson", "", [], "", ["kit"], versions, [], {}, [])
    return patterns.covers(lesson, Package(ecosystem, "kit", "kit", version))


@pytest.mark.parametrize(
    "versions", [">=2", ">2", "<2", "<=2", "==2", "!=2", "==2.*", "!=2.0.*", "~=2.0", "~=2.0.0", ">=1.9,<2.0.1"]
)
def test_unusual_versions_are_compared_as_packaging_does(versions):
    suffixes = ["", "rc1", "a0", "-Beta.2", ".dev3", ".post1", "-1", ".post1.dev2", "rc1.post1", "+cpu", "rc1+a.1"]
    for release in ("1.9", "2", "2.0.0", "2.0.1", "2.1", "3.0", "1!1.0", "2.0.0.0.0.0.1"):
        for version in (release + suffix for suffix in suffixes):
            assert covers(versions, version) == SpecifierSet(versions).contains(version, prereleases=True), version


@pytest.mark.parametrize("version", [None, "unknown", "2.0-custom"])
def test_a_version_that_cannot_be_read_is_not_covered(version):
    assert not covers(">=1", version)


@pytest.mark.parametrize("version", ["2.0.0-rc.1", "2.0.0-0", "2.0.0-canary-5f3a+build"])
def test_an_npm_prerelease_comes_before_its_release(version):
    ranges = (">=1", ">=2", ">2", "<2", "<=2", "<3", "==2", "==2.*", "2")
    assert [versions for versions in ranges if covers(versions, version, "npm")] == [">=1", "<=2", "<3", "==2.*", "2"]


def test_npm_build_metadata_does_not_count():
    assert covers("==2", "2.0.0+build-1", "npm")
