"""Imports and uses in JavaScript, TypeScript and components."""
