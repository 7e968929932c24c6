"""What is odd about single libraries. The rules elsewhere name no library; they consult this table."""

# pytest: plugins set attributes on the package, so it may have a name that its own source lacks.
PACKAGES_EXTENDED_BY_PLUGINS = ("pytest",)

# trio, and the many that copied it: given `__name__` and `globals()`, this only corrects each object's `__module__`.
FUNCTIONS_THAT_ONLY_RELABEL = ("fixup_module_metadata",)

# astropy: a module gets hold of itself with `find_current_module()`, and hands itself to a helper that fills it.
SUFFIXES_OF_OWN_MODULE_GETTERS = ("current_module",)

# six: a vendored copy installs an import hook, but serves only its own `six.moves` with it.
HARMLESS_IMPORT_HOOKS = ("six",)

# numpy: it keeps a table of removed names, like `"float_": "Use `np.float64` instead."`. %s stands for the name.
REPLACEMENT_NOTE_PATTERN = rb"""['"]%s['"]:\s*"(Use [^"\n]{1,100} instead\.)\""""

# Patterns for npm subpaths that have no file, because a bundler makes them up.
BUNDLER_SUBPATH_PATTERNS = (
    r"^modulepreload-polyfill",  # vite/modulepreload-polyfill
    r"^auto\b",  # vue-router/auto and vue-router/auto-routes
)
