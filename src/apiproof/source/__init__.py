"""From text to the imports in it, and from a tool call to the file before and after."""
