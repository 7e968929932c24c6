schema_version: "1.0"
name: not-installed
context:
  scaffold_script: scaffold.sh
