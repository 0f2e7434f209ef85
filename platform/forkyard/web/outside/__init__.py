"""Pages that a browser reaches from outside: from an LMS, or from a sign-on provider."""
