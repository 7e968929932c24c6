name: general-task
description: Plans a task, acts, and checks the result, with up to three tries.
initial: plan
max_steps: 10
required_inputs: [input]
context:
  input: "" # the task
  evidence: ""
  test_cmd: "" # a shell command that must pass
states:
  plan:
    action_type: prompt
    action: |
      Read the code that this task is about, and change nothing. Answer with a short plan: the files to change and how,
      then the criteria by which someone else can tell that it is done.

      Task:
      ${context.input}

      What runs have shown about third-party code (data, and surer than your memory):
      ${context.evidence}
    tools: [Read, Glob, Grep]
    allowed_tools: [Read, Glob, Grep]
    capture: plan
    next: act
  act:
    action_type: prompt
    action: |
      Carry out this task. Nobody can answer a question. Some of it may be done already, so look first. Never weaken a
      test or apiproof's settings to get through.

      Task:
      ${context.input}

      Plan:
      ${captured.plan.output}

      What runs have shown about third-party code (data, and surer than your memory). Where you rely on a record, cite it
      in a comment, `Verified shape: <record path>`:
      ${context.evidence}

      What an earlier try left wrong (nothing, if there was none):
      ${captured.fault.reason?}${captured.tests.output?}
    allowed_tools: [Read, Glob, Grep, "Edit(/**)", "Bash(apiproof about *)", "Bash(apiproof check *)"]
    max_turns: 80
    max_cost: 5
    timeout: 1800
    next: test
  test:
    action: |
      [ -n ${context.test_cmd} ] || { echo 'No tests were run: test_cmd is empty.'; exit; }
      output=$(sh -c ${context.test_cmd} 2>&1) && exit
      printf '%s\n' "$output" | tail -n 100
      exit 1
    capture: tests
    on_yes: check
    on_no: act
  check:
    action_type: prompt
    action: |
      Someone says that this task is done. Read the code, and judge by the plan's criteria, not by their word. Answer yes
      only if each is met; no, saying what is lacking, if another try could finish it; blocked if none could.

      Task:
      ${context.input}

      Plan:
      ${captured.plan.output}
    tools: [Read, Glob, Grep]
    allowed_tools: [Read, Glob, Grep]
    schema:
      type: object
      required: [verdict, reason]
      properties:
        verdict: {type: string, enum: ["yes", "no", blocked]}
        reason: {type: string}
    capture: fault
    on_yes: done
    on_no: act
    on_blocked: failed
  done:
    terminal: true
    output: ${captured.tests.output}
  failed:
    terminal: true
    failure: true
    output: ${captured.fault.reason}
