"""The people in classes: staff, join codes, rosters, learners' names and grade sheets."""
