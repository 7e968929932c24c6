name: learning-tests-audit
description: Marks stale the records of packages that have a newer release, and keeps the report.
initial: audit
states:
  audit:
    action: apiproof audit --mark-stale --output ${context.run_dir}/report.md
    next: done
  done:
    terminal: true
    output: The report is ${context.run_dir}/report.md.
