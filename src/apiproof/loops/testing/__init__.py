"""`loop test`: loops run in a scratch copy, with scripted answers in place of the model."""
