"""Suggests to staff which learners a typed name may mean. It merges nothing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from tenants.classes.learners import Learner, id_key, name_key
from tenants.classes.records import Likeness

MAX_MATCHES = 5
MIN_DISTINCTIVE_LENGTH = 3


class Index:
    """Learners by their seats' ids, arranged so that a lookup doesn't go through them all."""

    def __init__(self, people: Mapping[str, Learner]) -> None:
        self._people = people
        self._exact: dict[tuple[Likeness, str], set[str]] = defaultdict(set)
        self._words: dict[str, set[str]] = defaultdict(set)
        self._beginnings: dict[str, set[str]] = defaultdict(set)
        for seat_id, person in people.items():
            self._exact["student_id", id_key(person.student_id)].add(seat_id)
            self._exact["email", person.email.casefold()].add(seat_id)
            for name in (person.name, *person.former_names):
                self._exact["name", name_key(name)].add(seat_id)
                for word in _words_of(name):
                    self._words[word].add(seat_id)
                    # Ada is short for Adaline, but 1 isn't for 10.
                    for length in range(1 if word.isalpha() else len(word), len(word) + 1):
                        self._beginnings[word[:length]].add(seat_id)

    def like(self, typed: Learner, *, by_part: bool = True) -> dict[str, Likeness]:
        """The seats with the closest kind of likeness that any has."""
        excluded = {typed.id, *(typed.kept_apart_from or ())}
        for likeness, found in self._candidates(typed.name, by_part):
            if others := sorted(found - excluded):
                return dict.fromkeys(others[:MAX_MATCHES], likeness)
            if found - {typed.id}:
                break  # Staff have ruled these out, and looser ones would be no better.
        return {}

    def _candidates(self, name: str, by_part: bool) -> Iterator[tuple[Likeness, set[str]]]:
        if not name:
            return
        yield "student_id", self._exact["student_id", id_key(name) or name]
        yield "email", self._exact["email", name.casefold()]
        yield "name", self._exact["name", name_key(name)]
        if not (words := _words_of(name)):
            return
        begun = set.intersection(*(self._beginnings[word] for word in words))
        yield "short_name", {each for each in begun if _shortens(words, self._people[each])}
        if by_part:
            # Bob Smith for Robert Smith. A word that several people have says little.
            distinctive = (
                self._words[word] for word in words if len(word) >= MIN_DISTINCTIVE_LENGTH
            )
            yield "part_of_name", set().union(*(each for each in distinctive if len(each) == 1))


def is_close(typed: Learner, likeness: Likeness) -> bool:
    """Whether a match is close enough to confirm in bulk. A first name alone is not."""
    if likeness == "short_name":
        words = _words_of(typed.name)
        return len(words) > 1 and max(map(len, words)) >= MIN_DISTINCTIVE_LENGTH
    return likeness != "part_of_name"


def _words_of(name: str) -> list[str]:
    """The words of a name. For an email address, only those before the @ count."""
    local, at, _ = name.rpartition("@")
    return name_key((local if at else name).replace(".", " ")).split()


def _shortens(words: list[str], person: Learner) -> bool:
    """Whether each of the words begins a different word of one of the person's names."""
    for name in (person.name, *person.former_names):
        left = _words_of(name)
        for word in sorted(words, key=len, reverse=True):
            if (begun := next((each for each in left if each.startswith(word)), None)) is None:
                break
            left.remove(begun)
        else:
            return True
    return False
