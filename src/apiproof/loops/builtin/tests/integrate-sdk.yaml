loop: integrate-sdk
answers:
  enumerate: {targets: [TARGET]}
  scaffold: Done.
writes:
  scaffold: {src/integrations/client.py: "# Verified shape: RECORD\n"}
scenarios:
  - name: scaffolding that cites nothing
    writes:
      scaffold: {src/integrations/client.py: ""}
    expect: {exit: 1, visits: {scaffold: 3}}
