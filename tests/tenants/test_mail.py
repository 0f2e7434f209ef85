"""Mail over SMTP, to a server that the test runs."""

import socketserver
import ssl
import threading
from base64 import b64decode
from contextlib import contextmanager
from email import message_from_bytes
from queue import Queue

import pytest
import trustme

from forkyard.errors import Unavailable
from forkyard.settings.config import Config
from support.api import ok, refusal
from support.people import Lesson, signed_in
from tenants import mail
from tenants.classes import personal_links

# It is on loopback too, but isn't one of the names that go without STARTTLS.
REMOTE = "127.0.0.2"


class Conversation(socketserver.StreamRequestHandler):
    def handle(self):
        server = self.server
        offers = b"250-test\r\n" + b"250-STARTTLS\r\n" * bool(server.tls) + b"250 AUTH PLAIN"
        replies = {b"EHLO": offers, b"AUTH": b"235 ok", b"QUIT": b"221 bye", b"STAR": b"220 go on"}
        if server.wrapped:
            self.start_tls()
        self.wfile.write(b"220 test\r\n")
        login = None
        while line := self.rfile.readline():
            verb = line[:4].upper()
            if verb == b"AUTH":
                login = b64decode(line.split()[-1])
                server.logins_encrypted.append(isinstance(self.connection, ssl.SSLSocket))
            if verb == b"RCPT" and b"unknown@" in line:
                self.wfile.write(b"550 no such mailbox\r\n")
                continue
            if verb == b"DATA":
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                server.received.put((login, message_from_bytes(text)))
            self.wfile.write(replies.get(verb, b"250 ok") + b"\r\n")
            if verb == b"STAR":
                self.start_tls()

    def start_tls(self):
        super().finish()
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        self.setup()

    def finish(self):
        super().finish()
        self.request.close()


@contextmanager
def smtp_server(host, tls=None, wrapped=False):
    with socketserver.TCPServer((host, 0), Conversation) as running:
        running.received, running.logins_encrypted = Queue(), []
        running.tls, running.wrapped = tls, wrapped
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def server():
    with smtp_server("127.0.0.1") as running:
        yield running


@pytest.fixture
def authority(tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return authority


def tls_for(authority, host):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(host).configure_cert(context)
    return context


def send_to(server, scheme):
    config = Config(smtp_url=f"{scheme}://user:secret@{REMOTE}:{server.server_address[1]}")
    with mail.sender(config) as send:
        return send("to@example.org", "Subject", "A link")


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_mail_and_its_password_go_to_another_host_encrypted(authority, scheme):
    with smtp_server(REMOTE, tls_for(authority, REMOTE), wrapped=scheme == "smtps") as server:
        assert send_to(server, scheme)
    assert server.logins_encrypted == [True]
    assert server.received.get_nowait()[1].get_payload().strip() == "A link"


@pytest.mark.parametrize(
    ("scheme", "fault", "logged"),
    [
        ("smtp", "no TLS", "STARTTLS extension not supported"),
        ("smtp", "another authority", "CERTIFICATE_VERIFY_FAILED"),
        ("smtps", "another authority", "CERTIFICATE_VERIFY_FAILED"),
        ("smtp", "another host", "mismatch"),
        ("smtps", "another host", "mismatch"),
    ],
)
def test_a_server_that_cannot_prove_its_name_gets_nothing(authority, caplog, scheme, fault, logged):
    tls = {
        "no TLS": None,
        "another authority": tls_for(trustme.CA(), REMOTE),
        "another host": tls_for(authority, "other.example"),
    }[fault]
    with smtp_server(REMOTE, tls, wrapped=scheme == "smtps") as server, pytest.raises(Unavailable):
        send_to(server, scheme)
    assert (server.logins_encrypted, server.received.empty()) == ([], True)
    assert logged in caplog.text


def test_mail_goes_to_the_smtp_server_and_not_to_the_log(server, tmp_path):
    url = f"smtp://user:p%40ss@127.0.0.1:{server.server_address[1]}"
    config = Config(home=tmp_path, smtp_url=url, mail_from="site@example.org")
    mail.send(config, "to@example.org", "Subject", "A link")
    login, message = server.received.get(timeout=30)
    assert login == b"\0user\0p@ss"
    assert (message["From"], message["To"]) == ("site@example.org", "to@example.org")
    assert message.get_payload().strip() == "A link"
    assert not mail.log_of(config).exists()


def test_personal_links_are_reported_as_the_server_took_them(server, in_process, monkeypatch):
    port = server.server_address[1]
    in_process.local = in_process.local.configured(smtp_url=f"smtp://127.0.0.1:{port}")
    lesson = Lesson(signed_in(in_process, "instructor"), name="Réseaux")
    ok(lesson.upload(b"Name,Email\nA,unknown@example.org\nB,b@example.org\nC,c@example.org\n"))
    monkeypatch.setattr(personal_links, "ROUND_SECONDS", 0)
    for remaining, name in ((1, "B"), (0, "C")):
        report = {"sent": 1, "no_address": 0, "refused": ["unknown@example.org"]}
        assert lesson.post("personal-links") == report | {"remaining": remaining}
        entry, (_, message) = lesson.entry(name), server.received.get_nowait()
        assert message["To"] == entry["email"]
        assert f"/seat#{entry['code']}".encode() in message.get_payload(decode=True)
    server.shutdown()
    server.server_close()
    down = lesson.instructor.post(f"{lesson.path}/personal-links")
    assert refusal(down, 503)["code"] == "mail_down"
    assert [seat["mailed"] for seat in lesson.get("seats")] == [False, True, True]


def test_an_invitation_says_whether_its_mail_was_taken(server, in_process, email):
    port = server.server_address[1]
    in_process.local = in_process.local.configured(smtp_url=f"smtp://127.0.0.1:{port}")
    admin = signed_in(in_process, "admin")
    addresses = email, f"{email.partition('@')[0]}.unknown@example.org"
    invited = [ok(admin.post("/admin/accounts", {"email": a, "role": "member"})) for a in addresses]
    assert [each["mail"] for each in invited] == ["sent", "refused"]
    assert all(each["link"]["code"] for each in invited)
