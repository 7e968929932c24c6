schema_version: "1.0"
name: denied-import
context:
  scaffold_script: scaffold.sh
