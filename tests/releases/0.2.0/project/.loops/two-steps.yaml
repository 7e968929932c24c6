name: two-steps
description: Stops with an error until the file `ready` is there
initial: first
context: {word: default}
states:
  first: {action: "echo first >> visits.txt; printf kept", capture: first, next: second}
  second: {action: "test -f ready || exit 3", next: done}
  done: {terminal: true, output: "${captured.first.output} ${context.word}"}
