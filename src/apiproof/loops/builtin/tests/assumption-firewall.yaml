loop: assumption-firewall
context: {input: example-issue.md}
files:
  example-issue.md: The client retries by itself.
answers:
  extract: {assumptions: [{target: TARGET, claim: it works, testable: true}]}
scenarios:
  - name: what cannot be tested does not block
    answers:
      extract: {assumptions: [{target: TARGET, claim: it never goes down, testable: false}]}
    records: {"*": missing}
    expect: {end: done, explorations: 0}
