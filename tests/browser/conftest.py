"""A real browser for the tests in this folder. It finds Chromium on the PATH, or at $CHROMIUM."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)  # None means Playwright's own build.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A fresh tab. The test fails if the page throws or writes an error to the console."""
    context = browser.new_context(viewport={"width": 1280, "height": 1000})
    context.set_default_timeout(60_000)
    page, errors = context.new_page(), []

    def note(message):
        if message.type == "error":
            errors.append(f"{message.text} ({message.location['url']})")

    page.on("console", note)
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield page
    seen = list(errors)  # Closing a page cuts its connections, which is no fault of the page's.
    context.close()
    assert not seen


@pytest.fixture
def lab(tmp_path):
    """A JupyterLab on loopback that serves `tmp_path`. Gives a function from a notebook's name to its address."""
    private, token = tmp_path / ".jupyter", secrets.token_hex(16)
    folders = ["CONFIG", "RUNTIME"], ["SETTINGS", "WORKSPACES"]
    environment = os.environ | {f"JUPYTER_{name}_DIR": str(private / name) for name in folders[0]}
    environment |= {f"JUPYTERLAB_{name}_DIR": str(private / name) for name in folders[1]} | {"JUPYTER_TOKEN": token}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    command += ["--ServerApp.port_retries=0", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--expose-app-in-browser"]
    log = tmp_path / "lab.log"
    with log.open("w") as file, subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=file) as server:
        try:
            for _ in range(1200):
                if "is running at" in log.read_text() or server.poll() is not None:
                    break
                time.sleep(0.1)
            assert "is running at" in log.read_text(), log.read_text()
            yield lambda name: f"http://127.0.0.1:{port}/doc/tree/{name}?token={token}"
        finally:
            server.terminate()
