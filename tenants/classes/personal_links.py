"""Mails people on a roster the links to their seats.

Each is noted once the mail server has taken it, so a request that is cut short loses none.
"""

import time

from forkyard.classes import seats
from forkyard.errors import BadInput
from forkyard.storage import rates
from forkyard.storage.store import Store
from tenants import mail
from tenants.classes import learners, seat_list
from tenants.classes.classrooms import Classroom
from tenants.classes.records import MailReport, SeatEntry

# Well within what a proxy waits for an answer.
ROUND_SECONDS = 15


def send(store: Store, site: str, classroom: Classroom, seat_ids: list[str] | None) -> MailReport:
    """Mail these seats, or all that haven't been sent their present code."""
    config, listed = store.config, seat_list.entries(store, classroom.id)
    if seat_ids is None:
        wanted = [each for each in listed if each.on_roster and not (each.mailed or each.left)]
    else:
        if unknown := set(seat_ids) - {each.id for each in listed}:
            raise BadInput(f"This class has no seat {min(unknown)[:40]}.", code="unknown_seat")
        wanted = [each for each in listed if each.id in seat_ids]
    due = [each for each in wanted if each.email]
    seated, records = seats.of_class(store, classroom.id), learners.of_class(config, classroom.id)
    sent, refused, until = 0, [], time.monotonic() + ROUND_SECONDS
    with mail.sender(config) as send_now:
        for entry in due:
            if sent and time.monotonic() > until:
                break
            if entry.mailed:
                rates.spend(store, "mails to one address", entry.email, config.mails_per_minute)
            if not send_now(
                entry.email, f"Your seat in {classroom.name}", _text(site, classroom, entry)
            ):
                refused.append(entry.email)
                continue
            sent += 1
            if seat := seated.get(entry.id):
                mailing = seat_list.mailing_of(entry.code, entry.email)
                learners.note_mailed(config, learners.of_seat(seat, records), mailing)
    remaining = len(due) - sent - len(refused)
    return MailReport(
        sent=sent, remaining=remaining, no_address=len(wanted) - len(due), refused=refused
    )


def _text(site: str, classroom: Classroom, entry: SeatEntry) -> str:
    return (
        f"{entry.name}, this link leads to your seat in {classroom.name}, from any device:\n\n"
        f"{site}/seat#{entry.code}\n\n"
        f"Or type the code {entry.code} at {site}/seat. Whoever has it can work as you, so keep "
        "it to yourself."
    )
