"""Which records newer releases have overtaken, and what an upgrade would break."""
