schema_version: "1.0"
name: false-belief
context:
  scaffold_script: scaffold.sh
