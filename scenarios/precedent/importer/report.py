"""What an import skipped or assumed: a line for each kind, with its first rows."""

from collections import defaultdict

from forkyard.kit import Notes
from forkyard.kit.wording import listing

_SKIPPED = {
    "repeated": "Rows that repeat an earlier one",
    "no_outcome": "Closed cases with no outcome, which have nothing to teach",
    "unknown_action": "Actions other than rebook, hold, hotel, meal and priority",
    "cut": "Text beyond a report's or a note's 1,000 characters",
    "still_open": "The outcome, actions, final delay and note of open cases",
}
_ASSUMED = {
    "worded": "Worked is a score of 5, mixed 3 and failed 1",
    "by_score": "Actions worked for a share of their passengers, from none at a score of 1 to all "
    "at 5",
    "uncounted": "An action with no count was for all who connected, or all priority passengers",
    "no_due": "With no scheduled arrival, it is 00:00",
    "no_passengers": "With no count of passengers, those who connect are all on board",
    "no_connecting": "With no count of connecting passengers, there are no more than the row names",
    "no_final_delay": "With no final delay, a case says nothing of how a delay will grow",
    "early": "A negative final delay is 0",
    "composed": "With no note, one is composed from the case's facts",
    "zoned": "Times are taken as written, whatever their zone",
    "no_parties": "An open case with no parties gets precedents and a likely delay, but no actions",
    "by_parties": "An open case's connecting and priority passengers are those of its parties",
    "like_an_id": "A reference such as D-7 may be another case's id, and the id is found first",
    "no_aboard": "With no count aboard an onward flight, a hold delays 100 passengers",
    "renamed": "A flight number that leaves again gets a suffix, as in ZZ201-2",
}


class Report:
    def __init__(self) -> None:
        self.notes = Notes()
        self._found = defaultdict[str, dict[str, None]](dict)

    def add(self, finding: str, where: str, when: object = True) -> None:
        if when:
            self._found[finding][where] = None

    def finished(self) -> Notes:
        notes = Notes(self.notes)
        for finding, words in (_SKIPPED | _ASSUMED).items():
            if places := list(self._found[finding]):
                tell = notes.skipped if finding in _SKIPPED else notes.assumed
                tell(f"{words}: {listing(places, 3)}.")
        return notes
