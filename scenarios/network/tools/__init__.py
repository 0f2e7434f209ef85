"""What people, agents and models can call."""
