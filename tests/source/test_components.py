import pytest
from hypothesis import given
from hypothesis import strategies as st

from apiproof.source.imports import Import
from apiproof.source.javascript.components import scan

KINDS = ["vue", "svelte", "astro"]
ANY_KIND = pytest.mark.parametrize("kind", KINDS)
FAKE = "<script>import 'no'</script>"

DECOYS = [
    f"<!-- {FAKE} -->",
    "<template><p>don't import a from 'no'</p></template>",
    f'<template><p title="a > {FAKE}"></p></template>',
    f"<template><textarea>{FAKE}</textarea></template>",
    f"<style>/* {FAKE} */ a {{ b: c }}</style>",
    "<script-like>import 'no'</script-like>",
    "<script src='a.js' />",
    "<script src='a.js'></script>",
    "<script type='application/json'>import 'no'</script>",
    "<script type=application/ld+json>import 'no'</script>",
    "<script TYPE = \"importmap\">import 'no'</script>",
    "<script type='text/x-template'>import 'no'</script>",
]


@ANY_KIND
@pytest.mark.parametrize(
    "tag",
    [
        "<script>",
        "<SCRIPT Lang=TS>",
        "<script setup lang='ts'>",
        '<script generic="T extends A<B>" lang="ts">',
        "<script type=module>",
        '<script type="text/javascript; charset=utf-8">',
        "<script data-type='json' title=\"type='json'\">",
    ],
)
def test_script_block(tag, kind):
    text = f"<template>\n</template>\n{tag}\nimport type {{ A }} from 'x'\n</Script >\nimport 'no'"
    assert scan(text, kind) == [Import("x", 4, ("A",), type_only=True)]


@ANY_KIND
@pytest.mark.parametrize("decoy", DECOYS)
def test_markup_is_not_code(decoy, kind):
    assert scan(f"{decoy}\n<script>import 'x'</script>", kind) == [Import("x", 2)]


@pytest.mark.parametrize(
    ("kind", "markup"),
    [
        ("vue", f'<template><template v-if="a">{{{{ "{FAKE}" }}}}</template>{{ it\'s</template>'),
        ("vue", f"<docs>{FAKE}</docs>"),
        ("vue", "<template><div>"),
        ("vue", "<template lang='pug'>p a < b</template>"),
        ("svelte", f"{{@html `{FAKE}`}}"),
        ("svelte", f'{{#if a < b}}it\'s{{:else}}{{"{FAKE}"}}{{/if}}'),
        ("svelte", f"<A b={{() => {{ c('}}') }}}} d={{`{FAKE}`}} />"),
        ("svelte", "<p>{unfinished("),
        ("svelte", "<p class="),
        ("astro", f"<Code code={{`{FAKE}`}} />"),
        ("astro", f"{{/* {FAKE} */}}"),
        ("astro", f"{{a && <p>it's http://b</p>}}<!-- {FAKE} -->"),
        ("astro", "{a && "),
    ],
)
def test_markup_of_one_kind(kind, markup):
    assert scan(f"{markup}\n<script>import 'x'</script>", kind) == [Import("x", 2)]


@pytest.mark.parametrize(
    ("language", "code"), [("tsx", "<p>it's require('no') {require('x')}</p>"), ("ts", "<p>require('x'), '</p>'")]
)
def test_language_decides_what_an_angle_bracket_is(language, code):
    assert scan(f"<script lang='{language}'>{code}</script>", "vue") == [Import("x", 1)]


@ANY_KIND
def test_unclosed_script_runs_to_the_end(kind):
    assert scan("<script\n  setup\n>\nimport 'x'", kind) == [Import("x", 4)]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("---\nimport 'x'\n---\nimport 'no'", [2]),
        ("\n<!-- a -->\n---\nimport 'x'\n---\n", [4]),
        ("---\nimport 'x'", [2]),
        ("---\nimport 'x'\n  ---\nimport 'no'", [2]),
        ("---\n---\nimport 'no'\n---\nimport 'no'", []),
        ("<p></p>\n---\nimport 'no'\n---\n", []),
        ("---\nconst a = `\n---\nb: c\n---\n`\nimport 'x'\n---\nimport 'no'", [7]),
        (f"---\nconst a = `{FAKE}`\n---\n<script define:vars={{{{ a: b > c }}}}>import 'x'</script>", [4]),
    ],
)
def test_astro_frontmatter(text, lines):
    assert scan(text, "astro") == [Import("x", line) for line in lines]


@given(st.lists(st.none() | st.sampled_from(DECOYS), max_size=10), st.sampled_from(KINDS))
def test_exactly_the_planted_imports_are_found(decoys, kind):
    lines = [decoy or f"<script>import 'm{line}'</script>" for line, decoy in enumerate(decoys, 1)]
    planted = [Import(f"m{line}", line) for line, decoy in enumerate(decoys, 1) if not decoy]
    assert scan("\n".join(lines), kind) == planted


SCRAPS = [*"{}<>/`'\"= \n", "<script", "</script>", "<template>", "<a", "<!--", "-->", "\n---", "import 'x'"]


@given(st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=40).map("".join), st.sampled_from(KINDS))
def test_any_text_is_scanned(text, kind):
    assert all(
        statement.module in text and 1 <= statement.line <= text.count("\n") + 1 for statement in scan(text, kind)
    )
