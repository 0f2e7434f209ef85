"""LTI 1.3: launches from a learning management system (LMS), its rosters, and scores back."""
