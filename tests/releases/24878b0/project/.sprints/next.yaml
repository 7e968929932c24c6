issues: [FEAT-2]
