"""What a launch and a roster say, as far as this site uses it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from tenants.classes.roster_file import MAX_NAME_LENGTH

Role = Literal["instructor", "assistant", "learner"]

LTI = "https://purl.imsglobal.org/spec/lti"
_IN_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
# Canvas gives an assistant the instructor's role too, so the order matters.
_ROLES: dict[Role, set[str]] = {
    "assistant": {f"{_IN_COURSE}/Instructor#TeachingAssistant", "TeachingAssistant"},
    "instructor": {f"{_IN_COURSE}#Instructor", "Instructor"},
    "learner": {f"{_IN_COURSE}#Learner", "Learner"},
}

Id = Annotated[str, StringConstraints(min_length=1, max_length=255)]
Line = Annotated[str, BeforeValidator(lambda text: " ".join(str(text or "").split())[:254])]


class Person(BaseModel, coerce_numbers_to_str=True):
    """As Names and Roles lists them."""

    user_id: Id
    roles: list[str]
    status: Line = "Active"
    name: Line = ""
    given_name: Line = ""
    family_name: Line = ""
    email: Line = ""
    lis_person_sourcedid: Line = ""

    @property
    def role(self) -> Role | None:
        """Roles in the institution or the system count for nothing."""
        held = (role for role, names in _ROLES.items() if names.intersection(self.roles))
        return next(held, None) if self.status in ("Active", "") else None

    @property
    def full_name(self) -> str:
        return (self.name or f"{self.given_name} {self.family_name}".strip())[:MAX_NAME_LENGTH]


class Context(BaseModel):
    id: Id
    title: Line = ""


class Link(BaseModel):
    title: Line = ""


class Grading(BaseModel):
    scope: list[str] = []
    lineitems: str | None = None
    lineitem: str | None = None


class Roster(BaseModel):
    context_memberships_url: str | None = None


class Message(BaseModel):
    person: Person
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(
        alias=f"{LTI}/claim/message_type"
    )
    deployment: Id = Field(alias=f"{LTI}/claim/deployment_id")
    context: Context = Field(alias=f"{LTI}/claim/context")
    link: Link = Field(Link(), alias=f"{LTI}/claim/resource_link")
    custom: dict[str, Any] | None = Field(None, alias=f"{LTI}/claim/custom")
    grading: Grading = Field(Grading(), alias=f"{LTI}-ags/claim/endpoint")
    roster: Roster = Field(Roster(), alias=f"{LTI}-nrps/claim/namesroleservice")
    linking: dict[str, Any] = Field({}, alias=f"{LTI}-dl/claim/deep_linking_settings")

    @classmethod
    def of(cls, claims: dict[str, Any]) -> "Message":
        student_id = (claims.get(f"{LTI}/claim/lis") or {}).get("person_sourcedid")
        # Canvas leaves a variable's name where it has no value.
        known = student_id if not str(student_id).startswith("$") else None
        own = {"user_id": claims["sub"], "roles": claims[f"{LTI}/claim/roles"], "status": "Active"}
        return cls.model_validate(
            claims | {"person": claims | own | {"lis_person_sourcedid": known}}
        )

    @property
    def picks(self) -> bool:
        return self.kind == "LtiDeepLinkingRequest"

    @property
    def assignment(self) -> str:
        return str((self.custom or {}).get("assignment") or "")
