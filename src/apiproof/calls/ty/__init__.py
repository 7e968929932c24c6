"""Python values, followed by ty: it proposes problems, and our reading of the package vetoes them."""
