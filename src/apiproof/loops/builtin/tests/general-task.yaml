loop: general-task
scenarios:
  - name: done at the second try
    answers:
      check: [{verdict: "no", reason: A test is lacking.}, {verdict: "yes", reason: ""}]
    expect: {end: done, visits: {act: 2}}
  - name: tests that fail outweigh the model
    context: {test_cmd: exit 3}
    expect: {exit: 1, visits: {check: 0}}
