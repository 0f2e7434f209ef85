"""The built frontend, and the API's description and documentation page."""

import mimetypes
from functools import cache
from pathlib import Path
from typing import Any

import drf_spectacular_sidecar
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt, ensure_csrf_cookie
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from forkyard.web.common.middleware import POLICY
from forkyard.web.common.problems import problem

SITE = Path(__file__).with_name("site")
SWAGGER_FILES = Path(drf_spectacular_sidecar.__file__).with_name("static")
YEAR_SECONDS = 365 * 24 * 3600


@csrf_exempt
@ensure_csrf_cookie
def index(request: HttpRequest) -> HttpResponse:
    """Every page is this one: the frontend does its own routing."""
    if request.method not in ("GET", "HEAD"):
        raise Http404
    try:
        return HttpResponse((SITE / "index.html").read_bytes())
    except FileNotFoundError:
        return problem(503, "site_not_built", "The site isn't built. Start it with ./run serve.")


@csrf_exempt
def asset(request: HttpRequest, name: str) -> HttpResponse:
    # An asset's name holds a hash of its content.
    return _file(SITE / "assets", name, f"public, max-age={YEAR_SECONDS}, immutable")


@csrf_exempt
def swagger_file(request: HttpRequest, name: str) -> HttpResponse:
    return _file(SWAGGER_FILES, name, "public, max-age=3600")


@cache
def _description() -> Any:
    return SchemaGenerator().get_schema(request=None, public=True)  # type: ignore[no-untyped-call]


class _DescribedOnce(SchemaGenerator):
    """The description depends on the code alone, and takes most of a second to make."""

    def get_schema(self, *_: Any, **__: Any) -> Any:
        return _description()


class ApiSchema(SpectacularJSONAPIView):
    generator_class = _DescribedOnce


class ApiDocs(SpectacularSwaggerSplitView):
    def finalize_response(self, *args: Any, **kwargs: Any) -> Any:
        response = super().finalize_response(*args, **kwargs)
        response["Content-Security-Policy"] = f"{POLICY}; style-src 'self' 'unsafe-inline'"
        return response


def _file(folder: Path, name: str, caching: str) -> HttpResponse:
    try:
        if ".." in name.split("/") or name.startswith("/"):
            raise Http404
        content = (folder / name).read_bytes()
    except (OSError, ValueError):
        raise Http404 from None
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return HttpResponse(content, content_type=kind, headers={"Cache-Control": caching})
