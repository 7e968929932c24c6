"""What to do about an API in this project, learned only from evidence: event, candidate, lesson, rule."""
