"""Who may do what: grants, blocks, the admin's limits, and who holds a seat."""
