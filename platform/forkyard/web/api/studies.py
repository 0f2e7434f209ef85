"""A sandbox's alternatives, their comparison, its map and its assumptions."""

from django.http import HttpResponse
from django.utils.text import slugify
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.kit.models import Arguments
from forkyard.kit.oracle import Assumption
from forkyard.sandboxes.alternatives import NOW, AlternativeName
from forkyard.sandboxes.records import SandboxRecord
from forkyard.studies import saving
from forkyard.studies.comparing import compare_alternatives
from forkyard.studies.exports import export_geojson, list_assumptions
from forkyard.studies.records import Alternative, AlternativeComparison, FeatureCollection
from forkyard.studies.restoring import restore_alternative
from forkyard.web.common.endpoint import Endpoint, as_download, reply
from forkyard.web.common.openapi import IDEMPOTENT, PAGED, operation
from forkyard.web.common.schemas import Page

_WHICH = "An alternative's id or name, or `start` or `now`."
_COMPARED = OpenApiParameter(
    "of", str, many=True, explode=True, description=f"{_WHICH} Repeat it, up to eight times."
)
_GEOJSON = "application/geo+json"
_MAPPED = OpenApiParameter("alternative", str, description=f"{_WHICH} The present by default.")


class NameAlternative(Arguments):
    name: AlternativeName


class AlternativePage(Page[Alternative]):
    """Oldest first."""


class Alternatives(Endpoint):
    @operation("list_alternatives", {200: AlternativePage}, parameters=PAGED)
    def get(self, request: Request, id: str) -> Response:
        """The states of this sandbox that were saved under a name."""
        saved = saving.list_alternatives(self.caller, id)
        return self.page(AlternativePage, lambda skip, limit: saved[skip : skip + limit])

    @operation("save_alternative", {201: Alternative}, body=NameAlternative, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Save the sandbox's present state under a name, for as long as the sandbox lasts."""
        name = self.body(NameAlternative).name
        return reply(saving.save_alternative(self.caller, id, name, key=self.key), 201)


class OneAlternative(Endpoint):
    @operation("rename_alternative", {200: Alternative}, body=NameAlternative)
    def patch(self, request: Request, id: str, alternative: str) -> Response:
        """Give it another name."""
        name = self.body(NameAlternative).name
        return reply(saving.rename_alternative(self.caller, id, alternative, name))

    @operation("delete_alternative", {204: None})
    def delete(self, request: Request, id: str, alternative: str) -> Response:
        """Delete it. The sandbox's present state stays as it is."""
        saving.delete_alternative(self.caller, id, alternative)
        return Response(status=204)


class RestoreAlternative(Endpoint):
    @operation("restore_alternative", {200: SandboxRecord}, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str, alternative: str) -> Response:
        """Make it the present. `undo-reset` undoes this too."""
        return reply(restore_alternative(self.caller, id, alternative, key=self.key))


class CompareAlternatives(Endpoint):
    @operation("compare_alternatives", {200: AlternativeComparison}, parameters=[_COMPARED])
    def get(self, request: Request, id: str) -> Response:
        """The scenario's figures for each alternative: the latest eight by default."""
        return reply(compare_alternatives(self.caller, id, request.query_params.getlist("of")))


class GeoJson(Endpoint):
    @operation(
        "export_geojson", {200: FeatureCollection}, parameters=[_MAPPED], media_type=_GEOJSON
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        """The world as GeoJSON, with its loads before and after, if its scenario is `mapped`."""
        found = export_geojson(self.caller, id, request.query_params.get("alternative") or NOW)
        response = HttpResponse(found.model_dump_json(), content_type=_GEOJSON)
        return as_download(response, f"{slugify(found.name, allow_unicode=True)[:100]}.geojson")


class Assumptions(Endpoint):
    @operation("list_assumptions", {200: [Assumption]})
    def get(self, request: Request, id: str) -> Response:
        """What the sandbox's dataset takes as given, before any change made in the sandbox."""
        return Response(list_assumptions(self.caller, id))
