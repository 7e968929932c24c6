import pytest

from apiproof.mirror.content import Format, convert


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h2>Use<a href='#use'>¶</a></h2>\n<p>a <b>b </b>c<p><code>d`</code>", "## Use\n\na **b** c\n\n`` d` ``"),
        ("<pre><code class=language-py>if a:\n\n    b &lt; ```</code></pre>", "````py\nif a:\n\n    b < ```\n````"),
        ("<pre><code>a</code><code>b</code><button>copy</button></pre>", "```\na\n\nb\n```"),
        ("<table><tr><th>a<th>b<tr><td>1|2<td><p>3</table>", "| a | b |\n| --- | --- |\n| 1\\|2 | 3 |"),
        ("<ol><li>a<ul><li>b</ul><li>c</ol>", "1. a\n\n   - b\n2. c"),
        ("<a href=../b>b</a> <a href='javascript:x()'>c</a>", "[b](https://docs.invalid/b) c"),
        ("<base href=/v2/><a href=b>b</a>", "[b](https://docs.invalid/v2/b)"),
        ("<div>menu</div><main>a</main>", "a"),
        ("<script>x</script><style>x</style><nav>x</nav><!-- x -->a", "a"),
        ("<div hidden><div>x</div>x</div><i style='DISPLAY: none'>x</i><i aria-hidden=true>x</i>a", "a"),
        ("<p><span hidden><p>x</p></span>a", "a"),
        ("a\x07&#x202e;\U000e0041b", "ab"),
        pytest.param("<div>" * 5000 + "a<p hidden>x", "a", id="deep"),
        pytest.param("<div hidden>" + "<div>" * 5000 + "</div>" * 5000 + "x</div>a", "a", id="deep and hidden"),
        ("<![CDATA[x]]><?x x?><soup>a</soup><video src=x></video>", "a"),
        ("&#; &#; &#; <script>x</script>", "&#; &#; &#;"),
        ("<pre><div>if a:</div><div>    b</div></pre>", "```\nif a:\n    b\n```"),
        ("<table><tr><td><h1>a</h1><td>max_retries&nbsp;*</table>", "# a\n\nmax_retries *"),
        ("<table><caption>c</caption><tr><td colspan=999>a<tr><td>1<td>2", "c\n\n| a |  |\n| --- | --- |\n| 1 | 2 |"),
    ],
)
def test_html(html, markdown):
    assert convert(html.encode(), Format.HTML, url="https://docs.invalid/a/").markdown == markdown


@pytest.mark.parametrize(
    ("data", "charset"),
    [
        ("<meta charset=shift_jis>“a”".encode("shift_jis"), None),
        ("“a”".encode("cp1252"), "iso-8859-1"),
        ("“a”".encode("utf-16"), "utf-8"),
        ("“a”".encode(), "no-such"),
        ("“a”".encode(), "zlib"),
    ],
)
def test_charsets(data, charset):
    assert convert(data, Format.HTML, charset).markdown == "“a”"


@pytest.mark.parametrize("charset", [None, "utf-8"])
def test_one_bad_byte_garbles_nothing_else(charset):
    assert convert("“a” ".encode() + b"\xe9", Format.HTML, charset).markdown == "“a” \ufffd"
