"""What an admin and an operator see of the site: its health, its metrics and its sandboxes."""
