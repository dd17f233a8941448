"""Serving the app on loopback and using it in Chromium, for the benchmarks and the tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser, BrowserContext, Locator, sync_playwright
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.harness import ROOT

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
_FROM_CHECKOUT = (sys.executable, "-m", "streamlit", "run", "app.py")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


class Server(NamedTuple):
    address: str
    process: int


@contextmanager
def serve(command: Sequence[str | Path] = _FROM_CHECKOUT, folder: Path = ROOT, **environment: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--server.port", str(port), "--server.headless", "true"]
    with subprocess.Popen(
        [*command, *options], cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL
    ) as server:
        try:
            for _ in range(1_200):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield Server(f"http://127.0.0.1:{port}", server.pid)
        finally:
            server.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)


class Visitor:
    """One person at a 1280-pixel window. Each action waits for the page's answer, unless it is told not to."""

    def __init__(
        self, browser: Browser, server: Server, path: str, dark: bool = False, context: BrowserContext | None = None
    ) -> None:
        self.context = context or browser.new_context(
            viewport={"width": 1280, "height": 1000}, color_scheme="dark" if dark else "light"
        )
        self.context.set_default_timeout(240_000)
        self.requests: list[str] = []
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page = self.context.new_page()
        self._runs, self._is_running = 0, False
        self.page.on("websocket", lambda channel: channel.on("framereceived", self._count_run))
        self.page.goto(f"{server.address}/{path}")
        self._arrive()

    def _count_run(self, frame: Any) -> None:
        """Finished runs are counted on the wire, because a quick one never shows in the page."""
        message = ForwardMsg.FromString(frame)
        has_ended = message.HasField("script_finished") and message.script_finished == message.FINISHED_SUCCESSFULLY
        self._runs += has_ended
        self._is_running = message.HasField("new_session") or (self._is_running and not has_ended)

    def _arrive(self) -> None:
        """The first run only asks the tab who it is."""
        self.page.locator("h1").wait_for()
        self.settle()

    def settle(self) -> None:
        """A page that runs again for each job that ends looks idle in between, so the wire is asked first."""
        self._wait_until(lambda: not self._is_running)
        self.page.wait_for_timeout(80)  # for the last elements to reach the page
        self.page.locator("[data-test-script-state=notRunning]").wait_for(state="attached")

    @contextmanager
    def answered(self) -> Iterator[None]:
        runs = self._runs
        yield
        self._wait_until(lambda: self._runs > runs)
        self.settle()

    def _wait_until(self, is_done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 240
        while not is_done():
            if time.monotonic() > deadline:
                raise TimeoutError("The page did not finish its run.")
            self.page.wait_for_timeout(10)

    def click(self, target: Locator, **options: Any) -> None:
        with self.answered():
            target.click(**options)

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name).locator("visible=true").first

    def press(self, name: str) -> None:
        self.click(self.button(name))

    def type(self, label: str, text: str) -> None:
        with self.answered():
            self.page.get_by_label(label, exact=True).locator("visible=true").fill(text)
            self.page.keyboard.press("Enter")

    def choose(self, label: str, option: str) -> None:
        wanted = self.page.get_by_role("option", name=option, exact=True)
        for _ in range(20):  # a list closes again if the page is still moving under it
            self.page.get_by_role("combobox", name=label).locator("visible=true").click()
            self.page.wait_for_timeout(500)
            if wanted.is_visible():
                break
        self.click(wanted)

    def pick(self, paths: Path | Sequence[Path], uploader: int = 0) -> None:
        """Through the file chooser, without waiting for the answer."""
        dropzone = self.page.get_by_test_id("stFileUploaderDropzone").locator("visible=true").nth(uploader)
        with self.page.expect_file_chooser() as chooser:
            dropzone.locator("button").click()
        chooser.value.set_files(paths)

    def upload(self, paths: Path | Sequence[Path], uploader: int = 0) -> None:
        self._wait_until(lambda: not self._is_running)
        with self.answered():
            self.pick(paths, uploader)

    def reload(self) -> None:
        self.page.reload()
        self._arrive()

    def tab(self, name: str) -> Locator:
        return self.page.get_by_role("tab", name=name, exact=True)

    def open_tab(self, name: str) -> None:
        if self.tab(name).get_attribute("aria-selected") != "true":
            self.click(self.tab(name))

    def open_part(self, name: str) -> None:
        """One of the buttons inside a tab."""
        self.click(self.page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True).locator("visible=true"))

    def download(self, label: str) -> Path:
        with self.page.expect_download() as download:
            buttons = self.page.get_by_test_id("stDownloadButton")
            buttons.get_by_text(label, exact=True).locator("visible=true").first.click()
        return download.value.path()

    @property
    def tabs(self) -> list[str]:
        return self.page.get_by_role("tab").all_inner_texts()

    @property
    def parts(self) -> list[str]:
        """Those of the open tab."""
        return self.page.get_by_role("radiogroup", name="Show").first.locator("button").all_inner_texts()

    @property
    def finding(self) -> str:
        return self.page.locator(".st-key-finding").inner_text().replace("\u2060", "")

    @property
    def text(self) -> str:
        return self.page.get_by_test_id("stMain").inner_text().replace("\u2060", "")
