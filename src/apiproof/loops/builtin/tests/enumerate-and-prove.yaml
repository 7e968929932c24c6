loop: enumerate-and-prove
answers:
  enumerate: {targets: [TARGET]}
