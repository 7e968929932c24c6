"""What the agent is told unasked: facts, the inventory, and the packages that a prompt mentions."""
