"""What is odd about single libraries. The rules elsewhere name no library; they consult this table."""

# pytest: plugins set attributes on the package, so it may have a name that its own source lacks.
PACKAGES_EXTENDED_BY_PLUGINS = ("pytest",)

# trio, and the many that copied it: given `__name__` and `globals()`, this only corrects each object's `__module__`.
FUNCTIONS_THAT_ONLY_RELABEL = ("fixup_module_metadata",)

# astropy: a module gets hold of itself with `find_current_module()`, and hands itself to a helper that fills it.
SUFFIXES_OF_OWN_MODULE_GETTERS = ("current_module",)

# six: a vendored copy installs an import hook, but serves only its own `six.moves` with it.
HARMLESS_IMPORT_HOOKS = ("six",)

# openai: each name that this module lists has every attribute, and raises when one is called.
ADVICE_BY_MODULE_OF_REMOVED_NAMES = {"openai.lib._old_api": "Use the methods of a client: openai.OpenAI()."}

# Decorators, metaclasses and helpers, by package, that are too involved to read. They replace no plain method, and add
# no keyword to a function beyond those that their call spells and those that are listed here.
HARMLESS_HELPERS: dict[str, dict[str, tuple[str, ...]]] = {
    "django": {"ModelBase": ()},
    "pydantic": {"ModelMetaclass": ()},
    "matplotlib": {
        **dict.fromkeys(("interpd", "dedent_interpd", "define_aliases", "ArtistInspector"), ()),
        **dict.fromkeys(("rename_parameter", "delete_parameter", "make_keyword_only"), ()),
        "_preprocess_data": ("data",),
    },
    "networkx": dict.fromkeys(
        ("not_implemented_for", "nodes_or_number", "open_file", "py_random_state", "np_random_state"), ()
    ),
}

# attrs: its class decorators write an `__init__` from the fields, as `dataclass` does.
PACKAGES_OF_FIELD_DECORATORS = ("attr", "attrs")

# lazy_loader: this makes a `__getattr__` that imports whatever the module's stub imports.
LOADERS_OF_A_STUB = ("lazy_loader.attach_stub",)

# Patterns for npm subpaths that have no file, because a bundler makes them up.
BUNDLER_SUBPATH_PATTERNS = (
    r"^modulepreload-polyfill",  # vite/modulepreload-polyfill
    r"^auto\b",  # vue-router/auto and vue-router/auto-routes
)

# pandas: `__getattr__` gives a column or a label, never a method. So `frame.price` may exist, and `frame.append()` not.
FILES_WHERE_GETATTR_GIVES_ONLY_DATA = ("pandas/core/generic.py", "pandas/core/groupby/groupby.py")

# ty takes a class with `__getattr__` to have every name, so it is shown those two without it. It is also told what
# `frame["price"]` gives. Each entry is a file, a text in it, and what to put in its place.
REWRITTEN_FOR_TY = {
    **dict.fromkeys(FILES_WHERE_GETATTR_GIVES_ONLY_DATA, ("def __getattr__(", "def __getdata__(")),
    "pandas/core/frame.py": ("def __getitem__(self, key):", "def __getitem__(self, key) -> Series | DataFrame:"),
}

# What is declared to give one class may give another that is no subclass of it. These find that other class's text.
STAND_IN_MARKERS = {
    "numpy.ndarray": r"__array_(?:ufunc|priority|function)__",  # `np.log(series)` is a Series
    "pandas.core.series.Series": r"class DataFrame\(",  # `grouped.describe()` is a DataFrame
    "pandas.core.frame.DataFrame": r"class Series\(",
}

# numpy 2: these methods are gone from arrays, though its binary still spells them and masked arrays and matrices have
# one. Each has its advice. A project whose text has the pattern may be using such a subclass.
REMOVED_METHODS = {
    "numpy.ndarray.ptp": "Use numpy.ptp(array).",
    "numpy.ndarray.itemset": "Use array[index] = value.",
    "numpy.ndarray.newbyteorder": "Use array.view(array.dtype.newbyteorder(order)).",
}
SUBCLASSES_THAT_KEEP_REMOVED_METHODS = r"\.ma\b|import ma\b|[mM]asked|(?:\b|as)matrix\(|netCDF|astropy"

# polars: after explaining its removed names, each `__getattr__` ends in this, which only raises.
GETATTR_FALLBACKS = ("getattr_fallback",)

# pydantic: for all its metaclass and `__getattr__`, a model has only what its classes declare, unless it allows extras.
CLASSES_WITH_DECLARED_FIELDS = ("pydantic.main.BaseModel", "pydantic.v1.main.BaseModel")

# tqdm adds `progress_apply` to pandas, which it does not require.
PACKAGES_THAT_PATCH_OTHERS = ("tqdm",)

# pandas, polars and xarray have functions that add an accessor, a namespace or a method to their classes.
MEMBER_REGISTRATION_PATTERN = (
    r"\bregister_\w*(?:accessor|namespace|method)|\bsetattr\(\s*(?:\w+\.)*(?:[A-Z]|cls\b|klass\b)"
)

# npm tools that load modules by rules of their own, as named by a dependency, a config file or a word in a script.
TOOLS_THAT_LOAD_MODULES = (
    *("next", "nuxt", "astro", "gatsby", "@sveltejs/kit", "@remix-run/dev", "@react-router/dev", "@angular/core"),
    *("@docusaurus/core", "vitepress", "storybook", "@vue/cli-service", "nitropack", "wrangler", "vercel", "netlify"),
    *("rollup", "rolldown", "esbuild", "tsup", "tsdown", "unbuild", "@rspack/core", "@rsbuild/core", "@vercel/ncc"),
    *("tsx", "ts-node", "vite-node", "vitest", "bun", "bunfig", "@types/bun", "deno", "electron", "zx", "aws-cdk-lib"),
)
TOOLS_THAT_NEED_SETTING_UP = ("vite",)  # with no config, script or page, it is only a library
TOOLS_THAT_COMPILE_TO_COMMONJS = (
    *("jest", "babel", "babelrc", "@babel/core", "@swc/core", "jiti", "esm", "@playwright/test", "cypress"),
    *("serverless", "react-native", "expo"),
)
TOOLS_THAT_MAY_IGNORE_EXPORTS = (  # some only in older versions
    *("react-native", "expo", "metro", "parcel", "browserify", "webpack", "react-scripts", "meteor", "ember-cli"),
)

# Frameworks that put their own copy of a package in place of the installed one.
PACKAGES_REPLACED_BY = {
    "react": ("next", "preact"),
    "react-dom": ("next", "preact"),
    "react-native": ("react-native-web", "expo"),
    "vue": ("@vue/compat", "@nuxt/bridge"),
}
