import pytest

from apiproof.packages.environments import environments_of
from apiproof.project.project import Project
from apiproof.source.imports import Import
from tests.helpers import tools


def paths(**options):
    return {"compilerOptions": options}


@pytest.mark.parametrize(
    ("specifier", "files"),
    [
        *((name, {}) for name in ("fs/promises", "node:sqlite", "bun", "bun:test", "jsr:@std/path@1", "@std/assert")),
        *((name, {}) for name in ("virtual:pwa", "astro:content", "cloudflare:workers", "vscode", "@theme/Layout")),
        *((name, {}) for name in ("$app/state", "#imports", "~/x", "~icons/a", "@/x", "/x.js", "raw-loader!./x", "")),
        ("lib/x", {"web/tsconfig.json": {"extends": "../base"}, "base.json": paths(paths={"lib/*": ["x/*"]})}),
        ("kit", {"tsconfig.app.json": paths(paths={"kit": ["libs/kit/index.ts"]})}),
        ("utils", {"jsconfig.json": paths(baseUrl="web"), "web/utils/index.js": ""}),
        ("utils/new", {"jsconfig.json": paths(baseUrl="web"), "web/utils/index.js": ""}),
        ("components/Button", {"src/components/Button.jsx": ""}),
        ("@app/x", {"vite.config.ts": "export default {resolve: {alias: {'@app': resolve(a, {b: 1})}}}"}),
        ("shared/x", {"vite.config.ts": "alias: [{ find: 'shared', replacement: x }]"}),
        ("Utils/x", {"webpack.dev.js": "alias: {\n // it's ours\n Utils: x }"}),
        ("@app/x", {"jest.config.js": "moduleNameMapper: {'^@app/(.*)$': x}"}),
        ("theme", {"babel.config.js": "root: ['./src']", "src/theme.js": ""}),
        ("shop/x", {"package.json": {"name": "shop"}}),
        ("ui", {"web/package.json": {"dependencies": {"ui": "workspace:*"}}}),
        ("ui", {"package.json": {"dependencies": {"ui": "file:libs/ui"}}}),
        (
            "ui",
            {"pnpm-workspace.yaml": "packages:\n  # ours\n  - 'libs/**'\n", "libs/a/b/package.json": {"name": "ui"}},
        ),
        ("ui", {"package.json": {"workspaces": {"packages": ["./libs/*/"]}}, "libs/a/package.json": {"name": "ui"}}),
        ("@app/y", {"vite.config.js": r"alias: [{find: /^@app\/(.*)/, replacement: '/src/$1'}]"}),
        ("@app/y", {"vite.config.ts": "const alias: Record<string, string> = {'@app': '/src'}"}),
        ("@lib/db", {"package.json": {"jest": {"moduleNameMapper": {"^@lib/(.*)$": "<rootDir>/$1"}}}}),
        ("@app/db", {"jest.config.js": "moduleNameMapper: {'^@(lib|app)/(.*)$': '<rootDir>/$1/$2'}"}),
        ("Utilities/y", {"package.json": {}, "config/webpack.config.js": "alias: {Utilities: resolve('u')}"}),
        ("shop/Button", {"webpack.config.js": "new ModuleFederationPlugin({remotes: {shop: 'shop@/r.js'}})"}),
        ("controllers", {"Gemfile": "", "app/javascript/controllers/index.js": ""}),
        ("@salesforce/apex/A.b", {"sfdx-project.json": {}}),
        ("server-only", {"package.json": {"dependencies": {"next": "15"}}}),
        ("assert2", {"deno.json": {"imports": {"assert2": "jsr:@std/assert@1"}}}),
        ("components/Button", {"components/Button.jsx": ""}),
        ("components/Button.js", {"src/components/Button.tsx": ""}),
        ("ui", {"package.json": {"dependencies": {"ui": "link:libs/ui"}}}),
        ("ui", {"package.json": {"dependencies": {"ui": "portal:libs/ui"}}}),
        ("ui", {"lerna.json": {"packages": ["libs/*"]}, "libs/a/package.json": {"name": "ui"}}),
        ("@root/db", {"package.json": {"_moduleAliases": {"@root": "."}}}),
        ("assets/x", {"vue.config.js": "config.resolve.alias.set('assets', x)"}),
        ("kit", {"tsconfig.json": paths(paths={"*": ["${configDir}/libs/*"]}), "libs/kit.ts": ""}),
    ],
)
def test_never_third_party(box, specifier, files):
    box.add(files)
    assert box.packages("web/a.ts", f"import x from '{specifier}'") == {}


@pytest.mark.parametrize(
    ("specifier", "name", "files"),
    [
        ("punycode/", "punycode", {}),
        ("server-only", "server-only", {}),
        ("@qwik-ui/headless", "@qwik-ui/headless", {}),
        ("firebase/auth", "firebase", {"tsconfig.json": paths(baseUrl="."), "firebase/firestore.rules": ""}),
        (
            "cypress",
            "cypress",
            {
                "tsconfig.json": paths(baseUrl="."),
                "cypress.json": {},
                "package.json": {"dependencies": {"cypress": "9"}},
            },
        ),
        ("test", "test", {}),
        ("zod/v4?x", "zod", {}),
        ("npm:@a/b@^1/c", "@a/b", {}),
        ("z", "zod", {"deno.json": {"imports": {"z": "npm:zod@3"}}}),
        ("stripe", "stripe", {"tsconfig.json": paths(baseUrl="web"), "web/stripe.ts": ""}),
        ("redis", "redis", {"tsconfig.json": paths(baseUrl="."), "redis/redis.conf": ""}),
        ("got", "got", {"src/got.ts": ""}),
        ("got", "got", {"tsconfig.json": paths(paths={"*": ["types/*"]}), "types/got.d.ts": ""}),
        ("got", "got", {"tsconfig.json": paths(paths={"got": ["./node_modules/got"]})}),
        ("got", "got", {"tsconfig.json": {"extends": "./tsconfig.json"}, "package.json": "{broken"}),
        ("@a/b", "@a/b", {"tsconfig.json": paths(paths={"@*": ["src/*"]})}),
        ("vue", "vue", {"vite.config.js": "alias: {vue: 'vue/x'}", "package.json": {"dependencies": {"vue": "3"}}}),
        ("stripe", "stripe", {"package.json": {"name": "stripe", "dependencies": {"stripe": "17"}}}),
    ],
)
def test_third_party(box, specifier, name, files):
    box.add(files)
    assert list(box.packages("web/stripe.ts", f"import x from '{specifier}'")) == [name]


def test_an_empty_folder_under_the_base_url_awaits_its_code(box):
    box.add({"jsconfig.json": paths(baseUrl=".")})
    (box.root / "hooks").mkdir()
    assert box.packages("a.js", "import 'hooks/new'") == {}


@pytest.mark.parametrize(
    ("specifier", "kind"), [("https://example.invalid/kit.js", "third_party"), ("\0commonjs-helpers", "stdlib")]
)
def test_what_has_no_package(box, specifier, kind):
    environment = environments_of(Project.around(str(box.root))).at("npm", str(box.root))
    [origin] = environment.origins(Import(specifier, 1), str(box.root / "a.js"))
    assert (origin.kind, origin.package) == (kind, None)


@pytest.mark.parametrize(
    ("specifier", "files", "is_a_use"),
    [
        ("swiper/swiper.css", {}, False),
        ("icons/arrow.svg?react", {}, False),
        ("@fontsource/inter", {}, False),
        ("@fontsource-variable/inter", {}, False),
        ("geojson", {"package.json": {"devDependencies": {"@types/geojson": "7"}}}, False),
        ("geojson", {"node_modules/@types/geojson/package.json": {}}, False),
        ("@a/b", {"package.json": {"devDependencies": {"@types/a__b": "1"}}}, False),
        ("swiper", {}, True),
        ("express", {"package.json": {"dependencies": {"express": "5", "@types/express": "5"}}}, True),
    ],
)
def test_assets_and_types_are_no_use_of_a_package(box, specifier, files, is_a_use):
    box.add(files)
    [origin] = box.origins("a.ts", f"import x from '{specifier}'")
    assert origin.package
    assert origin.is_a_use == is_a_use


@pytest.mark.parametrize("name", ["a", "zod", "@a/b"])
def test_a_registry_specifier_keeps_its_version(box, name):
    assert box.packages("a.js", f"import 'npm:{name}@1.2.3/part'") == {name: (name, "1.2.3")}


def test_the_nearest_node_modules_and_an_npm_alias(box):
    box.use_npm("js-yaml@3.14.1", "new-yaml@npm:js-yaml@4.1.0")
    box.use_npm("js-yaml@4.1.0", at="web/node_modules")
    assert box.packages("a.js", "import 'js-yaml'") == {"js-yaml": ("js-yaml", "3.14.1")}
    assert box.packages("web/a.js", "import 'js-yaml'; import 'new-yaml'") == {
        "js-yaml": ("js-yaml", "4.1.0"),
        "new-yaml": ("js-yaml", "4.1.0"),
    }


def test_a_link_from_node_modules_into_the_project(box):
    box.add({"libs/ui/package.json": {"name": "ui"}, "node_modules/.keep": ""})
    (box.root / "node_modules/ui").symlink_to("../libs/ui")
    assert box.packages("a.js", "import 'ui'") == {}


@pytest.mark.parametrize(
    ("tool", "command"),
    [
        (None, "npm install --package-lock-only"),
        ("pnpm@9.15.0", "pnpm install --lockfile-only"),
        ("pnpm@8.15.9", "pnpm install --lockfile-only"),
        ("yarn@1.22.22", "yarn install"),
    ],
)
def test_real_lock_files(box, tool, command):
    box.add(
        {
            "package.json": {"private": True, "workspaces": ["web"], "dependencies": {"is-number": "^6"}},
            "pnpm-workspace.yaml": "packages: [web]\n",
            "web/package.json": {
                "name": "web",
                "version": "1.0.0",
                "dependencies": {"is-number": "^7", "@sindresorhus/is": "4.6.0"},
            },
        }
    )
    program, *arguments = command.split()
    tools.needs_download()
    registry = ["--registry", tools.sh("npm", "config", "get", "registry").strip()]
    tools.sh(tools.node_modules(tool) / ".bin" / program if tool else program, *arguments, *registry, cwd=box.root)
    tools.sh("rm", "-rf", box.root / "node_modules", box.root / "web/node_modules")

    assert box.packages("a.js", "import 'is-number'") == {"is-number": ("is-number", "6.0.0")}
    assert box.packages("web/src/a.js", "import 'is-number'; import '@sindresorhus/is'") == {
        "is-number": ("is-number", "7.0.0"),
        "@sindresorhus/is": ("@sindresorhus/is", "4.6.0"),
    }


def test_a_newer_yarns_lock_file(box):
    box.add({"yarn.lock": '__metadata:\n  version: 8\n\n"zod@npm:^3.1, zod@npm:^3.2":\n  version: 3.24.1\n'})
    assert box.packages("a.js", "import 'zod'") == {"zod": ("zod", "3.24.1")}
