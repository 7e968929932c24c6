name: ready-to-implement-gate
description: Proves a list of targets.
initial: prove
required_inputs: [targets]
context:
  targets: "" # with commas, or a JSON list
  max_retries: 2
states:
  prove:
    type: learning
    learning:
      targets_csv: ${context.targets}
      max_retries_expr: ${context.max_retries}
    capture: proof
    on_yes: done
    on_blocked: blocked
  done:
    terminal: true
    output: &evidence
      evidence: ${captured.proof.output}
      records: ${captured.proof.records}
  blocked:
    terminal: true
    failure: true
    output: *evidence
