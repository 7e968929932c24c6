name: proof-first-task
description: Proves a task's targets or assumptions, then has another loop implement it. Start here.
initial: describe
context:
  task: ""
  issue_file: ""
  targets_csv: ""
  impl_loop: general-task
  skip_learning_gate: false
  test_cmd: "" # handed to impl_loop
  max_retries: 2
states:
  describe:
    action: |
      if [ -z ${context.task}${context.issue_file} ]; then
        echo 'proof-first-task needs --context task=… or --context issue_file=…' >&2
        exit 2
      fi
      apiproof loop validate -- ${context.impl_loop} >&2 || exit 2
      [ -z ${context.task} ] || printf '%s\n\n' ${context.task}
      [ -z ${context.issue_file} ] || apiproof issue show -- ${context.issue_file}
    capture: task
    next: skip
  skip:
    action: case ${context.skip_learning_gate} in [Tt]rue | TRUE | yes | 1) ;; *) exit 1 ;; esac
    on_yes: learning_gate_skipped
    on_no: has_targets
  learning_gate_skipped:
    action: echo 'The learning gate was skipped by skip_learning_gate=true, so nothing was proved for this task.'
    capture: skipped
    next: implement
  has_targets:
    action: test -n ${context.targets_csv}
    on_yes: prove
    on_no: firewall
  prove:
    loop: ready-to-implement-gate
    with:
      targets: ${context.targets_csv}
      max_retries: ${context.max_retries}
    capture: proof
    on_yes: implement
    on_no: blocked
  firewall:
    loop: assumption-firewall
    with:
      input: ${context.issue_file}
      text: ${context.task}
      max_retries: ${context.max_retries}
    capture: proof
    on_yes: implement
    on_no: blocked
  implement:
    loop: ${context.impl_loop}
    with:
      input: ${captured.task.output}
      task: ${captured.task.output}
      evidence: ${captured.proof.evidence?}
      test_cmd: ${context.test_cmd}
    capture: work
    on_yes: done
    on_no: impl_failed
  done:
    terminal: true
    output: |
      ${captured.skipped.output?}
      ${captured.work.output}
  blocked:
    terminal: true
    failure: true
    output: ${captured.proof.evidence?}
  impl_failed:
    terminal: true
    failure: true
    output: The implementation failed, in ${context.impl_loop}. The learning gate did not stop it. ${captured.work.output}
