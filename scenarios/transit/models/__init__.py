"""What each transit tool takes and gives, and the result of a run.

Riders, capacities and buses are whole numbers an hour. A link is a segment, a walk or one
direction of a shuttle leg; all links share one series of integer ids.
"""
