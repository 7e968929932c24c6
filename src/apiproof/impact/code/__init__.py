"""The sources `call` and `import`: the project's uses of packages, on both sides."""
