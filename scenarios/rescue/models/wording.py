"""Text that several modules share: the notice, the map's credit, reasons and policies."""

NOTICE = "An exercise: fictional damage, counts only, no names. Not for operational use."
OSM_CREDIT = (
    "Buildings and streets © OpenStreetMap contributors, under the Open Database License "
    "(ODbL): openstreetmap.org/copyright."
)
POLICY_NAMES = {"overwrite": "Overwrite", "reject": "Reject", "fence_and_keep": "Fence and keep"}

REASONS = {
    "UNKNOWN_LEASE": "the team holds no such lease on this worksite",
    "STALE_EPOCH": "the team's lease has ended or been replaced",
    "LEASE_EXPIRED": "its lease has run out",
    "NOT_LEAD": "it only supports the lead",
}


def explained(code: str) -> str:
    return f"{code}: {REASONS[code]}"
