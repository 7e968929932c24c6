loop: adopt-third-party-api
context: {input: example-vendor}
files:
  example-vendor/index.md: GET /items lists the items.
answers:
  enumerate: {targets: [TARGET]}
writes:
  playbook: {docs/integration-example-vendor.md: "Verified shape: RECORD\n"}
