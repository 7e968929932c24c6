loop: proof-first-task
context: {task: Add a client.}
answers:
  extract: {assumptions: [{target: TARGET, claim: it works, testable: true}]}
scenarios:
  - name: given targets need no firewall
    context: {targets_csv: TARGET}
    expect: {end: done, visits: {extract: 0}}
  - name: a skipped gate
    context: {skip_learning_gate: true}
    records: {"*": refuted}
    expect: {end: done, visits: {learning_gate_skipped: 1}}
  - name: a failed implementation is not blamed on the API
    answers:
      check: {verdict: "no", reason: It is not there.}
    expect: {end: impl_failed}
