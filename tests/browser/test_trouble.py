"""What a person sees when a socket drops, a run has to wait, or a sandbox has gone."""

import json
import re
import signal
from contextlib import contextmanager

import psutil
from playwright.sync_api import expect

from support.api import ok


@contextmanager
def paused(site, name):
    """Hold a worker and its children still, as though they were busy."""
    worker = psutil.Process(site.pid(name))
    processes = [worker, *worker.children(recursive=True)]
    try:
        for process in processes:
            process.send_signal(signal.SIGSTOP)
        yield
    finally:
        for process in processes:
            process.send_signal(signal.SIGCONT)


def start_quiet_run(device):
    device.type_stretch("Tottenville", "Arthur Kill")
    device.button("Close it and run").click()


def test_a_dropped_socket_resumes_and_misses_no_step(desktop):
    page, addresses, cut = desktop.page, [], []

    def relay(socket):
        addresses.append(socket.url)
        server = socket.connect_to_server()
        if len(addresses) > 1:
            return

        def pass_two_steps(text):
            if cut:
                return
            socket.send(text)
            message = json.loads(text)
            if message["type"] == "step.ended" and message["step"]["number"] == 2:
                cut.append(socket)

        server.on_message(pass_two_steps)
        server.on_close(lambda *_: None)

    page.route_web_socket(re.compile("/ws/runs/"), relay)
    # The page would also catch up over HTTP. Here the socket has to do it alone.
    page.route("**/api/v1/runs/*", lambda _: None)
    box = desktop.open_room()
    start_quiet_run(desktop)
    desktop.sees("riders displaced")
    cut[0].close()

    expect(desktop.button("Approve plan 1")).to_be_visible()
    run = box.visitor.run(box.listed("runs")[0]["id"])
    assert [address.rpartition("after=")[2] for address in addresses] == ["0", "2"]
    expect(page.locator(".step.finished .step-number")).to_have_text(
        [str(step["number"]) for step in run["steps"]]
    )


def test_a_waiting_run_shows_its_place_and_can_be_cancelled(desktop, site):
    box = desktop.open_room()
    with paused(site, "runs"):
        start_quiet_run(desktop)
        desktop.sees("Waiting:")
        desktop.button("Cancel run").click()
        desktop.sees("Cancelled")
    assert [run["state"] for run in box.listed("runs")] == ["cancelled"]
    desktop.button("Run again").click()
    desktop.sees("Finished")


def test_without_sockets_the_room_says_so_and_still_gets_to_the_end(desktop, site):
    desktop.page.route_web_socket(re.compile("/ws/runs/"), lambda socket: socket.close())
    desktop.open_room()
    with paused(site, "runs"):
        start_quiet_run(desktop)
        desktop.sees("Reconnecting")
    expect(desktop.button("Approve plan 1")).to_be_visible()
    expect(desktop.page.get_by_text("Reconnecting")).to_have_count(0)


def test_a_sandbox_deleted_elsewhere_gives_way_to_a_fresh_one(desktop):
    desktop.allow("404")
    box = desktop.open_room()
    ok(box.visitor.delete(box.path))
    desktop.button(re.compile("^The L from")).click()
    desktop.sees("This sandbox is gone")
    desktop.check_accessible()
    desktop.button("Open a fresh sandbox").click()
    desktop.sees("Every line is running")
    assert desktop.box.id != box.id


def test_another_visitors_room_looks_like_no_room(desktop, visitor):
    desktop.allow("404")
    desktop.open_room()
    desktop.page.goto(visitor.open("transit").path)
    desktop.sees("This sandbox is gone")
