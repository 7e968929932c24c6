"""JavaScript values, followed by TypeScript: it proposes problems, and the package's real code vetoes them."""
