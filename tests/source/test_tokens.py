import pytest
from hypothesis import given
from hypothesis import strategies as st

from apiproof.source.javascript.tokens import NAME, NUMBER, PUNCTUATION, QUOTED, TEXT, Token, code_only, tokenize

LANGUAGES = ["jsx", "typescript", "vue", "svelte", "astro"]


def test_tokens_have_a_kind_and_a_line():
    assert list(tokenize("a /* b\n*/ ?.c(\n'd', 1.5, /e/g)", "jsx")) == [
        Token(NAME, "a", 1),
        Token(PUNCTUATION, "?.", 2),
        Token(NAME, "c", 2),
        Token(PUNCTUATION, "(", 2),
        Token(QUOTED, "'d'", 3),
        Token(PUNCTUATION, ",", 3),
        Token(NUMBER, "1.5", 3),
        Token(PUNCTUATION, ",", 3),
        Token(TEXT, "/e/g", 3),
        Token(PUNCTUATION, ")", 3),
    ]


@pytest.mark.parametrize(
    ("language", "text", "code"),
    [
        ("jsx", "import { a as b } from 'c'", "import { a as b } from 'c'"),
        ("jsx", "`a ${b.c} d` / 2", "b . c / 2"),
        ("jsx", "<A.B c={d}>it's <e/>{...f}</A.B>", "A . B d ... f A . B"),
        ("jsx", "<T,>(a) => this.#b", "< T , > ( a ) => this . #b"),
        ("vue", "<script>a</script><template><B :c='d'>e {{ f }}</B></template>", "a B d f B"),
    ],
)
def test_the_tokens_of_code(language, text, code):
    assert [token.text for token in tokenize(text, language) if token.kind != TEXT] == code.split()


SCRAPS = [*"(){}<>/\\`'\"*=. \n", "${", "{{", "}}", "<A", "</A>", "<script>", "</script>", " :a=", "use:", "---", "b"]


@given(st.lists(st.sampled_from(SCRAPS), max_size=40).map("".join), st.sampled_from(LANGUAGES))
def test_any_text_keeps_its_offsets_and_lines(text, language):
    code = code_only(text, language)
    assert all(kept == char or (kept == " " and char != "\n") for kept, char in zip(code, text, strict=True))
    lines = text.split("\n")
    assert all(token.text.partition("\n")[0] in lines[token.line - 1] for token in tokenize(text, language))
