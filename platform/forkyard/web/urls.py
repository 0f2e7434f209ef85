"""Every HTTP route."""

from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from forkyard.web import pages, problems
from forkyard.web.api import (
    accounts,
    admin_people,
    admin_site,
    class_orders,
    class_seats,
    classes,
    health,
    history,
    privacy,
    runs,
    sandboxes,
    scenarios,
    seats,
    sharing,
    signing_in,
    visitors,
)

_account = [
    path("password", accounts.MyPassword.as_view()),
    path("export", accounts.MyData.as_view()),
    path("delete", accounts.MyDeletion.as_view()),
    path("sessions", accounts.MySessions.as_view()),
    path("sessions/<str:session>", accounts.OneSession.as_view()),
    path("tokens", accounts.MyTokens.as_view()),
    path("tokens/<str:api_token>", accounts.OneToken.as_view()),
]

_class = [
    path("join-code", classes.JoinCode.as_view()),
    path("join-code.svg", classes.JoinQr.as_view()),
    path("warm-up", classes.Warming.as_view()),
    path("invitations", classes.Invitations.as_view()),
    path("assistants/<str:account>", classes.OneAssistant.as_view()),
    path("roster", class_seats.Roster.as_view()),
    path("seats", class_seats.ClassSeats.as_view()),
    path("seats/<str:seat>", class_seats.ClassSeat.as_view()),
    path("seats/<str:seat>/code", class_seats.SeatCode.as_view()),
    path("seats/<str:seat>/watch", class_seats.Watching.as_view()),
    path("board", class_seats.ClassBoard.as_view()),
    path("grades.csv", class_seats.GradesCsv.as_view()),
    path("grades.xlsx", class_seats.GradesXlsx.as_view()),
    path("orders", class_orders.Orders.as_view()),
    path("reset", class_orders.ResetClass.as_view()),
    path("undo-reset", class_orders.UndoClassReset.as_view()),
    path("start", class_orders.Start.as_view()),
    path("surprises", class_orders.Surprises.as_view()),
]

_admin = [
    path("overview", admin_site.SiteOverview.as_view()),
    path("quotas", admin_site.Quotas.as_view()),
    path("maintenance", admin_site.Maintenance.as_view()),
    path("sandboxes", admin_site.AllSandboxes.as_view()),
    path("sandboxes/<str:id>", admin_site.AnySandbox.as_view()),
    path("sandboxes/<str:id>/reset", admin_site.ResetAnySandbox.as_view()),
    path("accounts", admin_people.Accounts.as_view()),
    path("accounts/<str:account>", admin_people.OneAccount.as_view()),
    path("blocks", admin_people.Blocks.as_view()),
    path("blocks/<str:block>", admin_people.OneBlock.as_view()),
    path("audit", admin_people.Audit.as_view()),
]

_api: list[URLPattern | URLResolver] = [
    path("visitors", visitors.Visitors.as_view()),
    path("me", visitors.WhoAmI.as_view()),
    path("recovery-links", visitors.RecoveryLinks.as_view()),
    path("recoveries", visitors.Recoveries.as_view()),
    path("privacy", privacy.Privacy.as_view()),
    path("accounts", signing_in.SignUp.as_view()),
    path("password-resets", signing_in.PasswordResets.as_view()),
    path("passwords", signing_in.Passwords.as_view()),
    path("first-admin", signing_in.FirstAdmins.as_view()),
    path("sessions", signing_in.Sessions.as_view()),
    path("sessions/current", signing_in.CurrentSession.as_view()),
    path("account", accounts.MyAccount.as_view()),
    path("account/", include(_account)),
    path("classes", classes.Classes.as_view()),
    path("classes/join", seats.JoinClass.as_view()),
    path("classes/assist", classes.Assist.as_view()),
    path("classes/<str:id>", classes.OneClass.as_view()),
    path("classes/<str:id>/", include(_class)),
    path("seats", seats.Seats.as_view()),
    path("seats/recover", seats.RecoverSeat.as_view()),
    path("seats/<str:id>", seats.OneSeat.as_view()),
    path("seats/<str:id>/sandboxes", seats.SeatSandboxes.as_view()),
    path("seats/<str:id>/learner", seats.SeatLearner.as_view()),
    path("admin/", include(_admin)),
    path("scenarios", scenarios.Scenarios.as_view()),
    path("scenarios/<str:scenario>/datasets/<str:dataset>/picture", scenarios.Picture.as_view()),
    path("sandboxes", sandboxes.Sandboxes.as_view()),
    path("sandboxes/import", sharing.Import.as_view()),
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
    path("sandboxes/<str:id>/exercises", seats.Exercises.as_view()),
    path("sandboxes/<str:id>/exercises/<str:exercise>/attempts", seats.Attempts.as_view()),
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
