import pytest

from apiproof.source.shell.installs import Install, installs_in


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("pip install stripe 'httpx[http2]>=0.27' -U", ["stripe", "httpx"]),
        ("PIP_X=1 sudo .venv/bin/python3.12 -m pip install -q stripe==1 2>&1 | tail -3", ["stripe"]),
        ("uv pip install --python 3.12 stripe > log", ["stripe"]),
        ("uv add --group dev stripe && uv run pytest x", ["stripe"]),
        ("poetry add -G dev stripe@^1", ["stripe"]),
        ("poetry run pip3 install stripe # and more", ["stripe"]),
        ("pip install \\\n  stripe\nls here", ["stripe"]),
        ("pip install -r requirements.txt -e . ./x a.whl git+ssh://x/y", []),
        ("pip install --dry-run stripe; pip uninstall stripe; pip show install", []),
        ("echo pip install stripe; git commit -m 'npm install zod'", []),
        ("cat > README <<'EOF'\npip install stripe\nEOF\npip install httpx", ["httpx"]),
        ("npm i -D zod@3 @scope/kit@latest", ["zod", "@scope/kit"]),
        ("npm install -w web zod", ["zod"]),
        ("pnpm --filter web add -w zod ui@workspace:*", ["zod"]),
        ("yarn workspace web add zod", ["zod"]),
        ("npm install; npm install -g zod; yarn global add zod; npm run install x", []),
        ("pip install 'unclosed", []),
    ],
)
def test_names(command, names):
    assert [install.name for install in installs_in(command)] == names


def test_the_ecosystem_and_the_folder():
    assert installs_in("uv add a && cd web && npm i b") == [Install("pypi", "a"), Install("npm", "b", "./web")]
