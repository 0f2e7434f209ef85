"""Every HTTP route."""

from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from forkyard.web import pages, problems
from forkyard.web.api import (
    accounts,
    health,
    history,
    runs,
    sandboxes,
    scenarios,
    sharing,
    visitors,
)

_api = [
    path("visitors", visitors.Visitors.as_view()),
    path("me", visitors.WhoAmI.as_view()),
    path("recovery-links", visitors.RecoveryLinks.as_view()),
    path("recoveries", visitors.Recoveries.as_view()),
    path("accounts", accounts.Accounts.as_view()),
    path("account", accounts.MyAccount.as_view()),
    path("sessions", accounts.Sessions.as_view()),
    path("sessions/current", accounts.CurrentSession.as_view()),
    path("scenarios", scenarios.Scenarios.as_view()),
    path("scenarios/<str:scenario>/datasets/<str:dataset>/picture", scenarios.Picture.as_view()),
    path("sandboxes", sandboxes.Sandboxes.as_view()),
    path("sandboxes/import", sharing.Import.as_view(), name="import"),
    path("sandboxes/<str:id>", sandboxes.OneSandbox.as_view()),
    path("sandboxes/<str:id>/reset", history.Reset.as_view()),
    path("sandboxes/<str:id>/undo-reset", history.UndoReset.as_view()),
    path("sandboxes/<str:id>/rewind", history.ContinueFrom.as_view()),
    path("sandboxes/<str:id>/rebuild", history.Rebuild.as_view()),
    path("sandboxes/<str:id>/events", history.Events.as_view()),
    path("sandboxes/<str:id>/diff", history.Differences.as_view()),
    path("sandboxes/<str:id>/export", sharing.Export.as_view()),
    path("sandboxes/<str:id>/shares", sharing.Shares.as_view()),
    path("sandboxes/<str:id>/shares/<str:share>", sharing.OneShare.as_view()),
    path("sandboxes/<str:id>/tools/<str:tool>", sandboxes.CallTool.as_view()),
    path("sandboxes/<str:id>/runs", runs.Runs.as_view()),
    path("sandboxes/<str:id>/decisions", runs.Decisions.as_view()),
    path("sandboxes/<str:id>/decisions/<str:decision>/approve", runs.Approve.as_view()),
    path("sandboxes/<str:id>/decisions/<str:decision>/reject", runs.RejectDecision.as_view()),
    path("runs/<str:id>", runs.OneRun.as_view()),
    path("runs/<str:id>/cancel", runs.Cancel.as_view()),
    path("runs/<str:id>/compare/<str:other>", history.Compare.as_view()),
    path("runs/<str:id>/recording", sharing.Record.as_view()),
    path("runs/<str:id>/shares", sharing.ShareRun.as_view()),
    path("shares/<str:token>", sharing.Shared.as_view()),
    path("shares/<str:token>/copy", sharing.CopyShared.as_view()),
    path("schema", SpectacularJSONAPIView.as_view(), name="schema"),
    path("docs", pages.ApiDocs.as_view(url_name="schema")),
]

urlpatterns = [
    path("healthz", health.Alive.as_view()),
    path("readyz", health.Ready.as_view()),
    path("api/v1/", include(_api)),
    path("assets/<path:name>", pages.asset),
    path("static/<path:name>", pages.swagger_file),
    re_path(r"^(?!api/|ws/)[^.]*$", pages.index),
]

handler400 = problems.bad_request
handler404 = problems.not_found
handler500 = problems.server_error
