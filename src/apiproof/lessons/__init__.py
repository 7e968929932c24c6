"""What to do about an API in this project. Events become a candidate, then a lesson, and at last a rule."""
