"""People: accounts in MongoDB. No product number lives here."""
