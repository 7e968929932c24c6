from kit.labels import fixup_module_metadata

SYMBOLS = ["Chat", "Image"]

here = locals()
for symbol in SYMBOLS:
    here[symbol] = object()

fixup_module_metadata(__name__, globals())
