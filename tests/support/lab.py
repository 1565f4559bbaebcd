"""Real JupyterLab, in a real browser."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@contextmanager
def browser_page(width=1200, height=1400):
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(120_000)
        yield page
        browser.close()


@contextmanager
def jupyter_lab(folder):
    """Serve a folder on loopback, and yield a function from a notebook's name to its URL."""
    home = folder / ".jupyter"
    for name, values in _SETTINGS.items():
        path = home / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = secrets.token_hex(8)
    options = [
        *("--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1"),
        f"--port={port}",
        f"--IdentityProvider.token=t{token}",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    places = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"], str(home))
    with (folder / "lab.log").open("wb") as log:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=folder, env=os.environ | places, stderr=log)
        try:
            _wait_for(port, server)
            yield lambda name: f"http://127.0.0.1:{port}/doc/tree/{name}?reset&token=t{token}"
        finally:
            server.terminate()
            server.wait()


@contextmanager
def started(folder, *arguments):
    """Run `bootcamp start`, and yield the link that it prints."""
    command = [sys.executable, "-m", "bootcamp", "start", *arguments, "--no-browser"]
    homes = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"], str(folder / ".jupyter"))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.DEVNULL}
    text = {"encoding": "utf-8", "errors": "replace"}
    with psutil.Popen(command, cwd=folder, env=os.environ | homes, **text, **pipes) as start:
        try:
            link = next(line for line in start.stdout if "token=" in line).split()[-1]
            _wait_for(urlsplit(link).port, start)  # the link is printed before it is served
            yield link
        finally:
            for process in [*start.children(recursive=True), start]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def command(page, name, arguments=None):
    script = "([name, args]) => jupyterapp.commands.execute(name, args).then(() => null)"
    page.evaluate(script, [name, arguments or {}])


def open_notebook(page, url):
    page.goto(url)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )


def open_and_run(page, url):
    open_notebook(page, url)
    command(page, "notebook:run-all-cells")


def photograph(page, name):
    """Keep pictures of the whole notebook, if BOOTCAMP_SCREENSHOTS names a folder."""
    if not (folder := os.environ.get("BOOTCAMP_SCREENSHOTS")):
        return
    scroller = page.locator(".jp-Notebook .jp-WindowedPanel-outer").first
    height, step = scroller.evaluate("e => [e.scrollHeight, e.clientHeight - 60]")
    for number, top in enumerate(range(0, max(height - 60, 1), step)):
        scroller.evaluate("(e, top) => { e.scrollTop = top }", top)
        scroller.screenshot(path=Path(folder, f"{name}-{number:02}.png"))


def move_every_widget(page):
    """Each `explore` on the page draws something else when one of its controls moves."""
    boxes = page.locator(".jp-OutputArea-output > .widget-vbox:has(.bootcamp-controls)")
    boxes.first.wait_for()
    for box in boxes.all():
        assert _move_a_control(page, box)


def _move_a_control(page, box):
    """Try each setting of each control until the picture changes."""
    picture = box.locator(".widget-html-content").last
    before = picture.inner_html()
    # In a notebook, an arrow key on a menu selects the next cell instead.
    moves = [partial(menu.select_option, index=1) for menu in box.locator("select").all()]
    moves += [partial(tick.press, "Space") for tick in box.locator("input[type=checkbox]").all()]
    for handle in box.locator(".noUi-handle, .ui-slider-handle").all():
        moves += [partial(handle.press, "End"), partial(handle.press, "Home")]
    for move in moves:
        move()
        for _ in range(80):
            if picture.inner_html() != before:
                return True
            page.wait_for_timeout(100)
    return False


def set_theme(page, theme):
    command(page, "apputils:change-theme", {"theme": f"JupyterLab {theme}"})
    page.wait_for_selector(f'body[data-jp-theme-name="JupyterLab {theme}"]', state="attached")
    page.wait_for_selector("#jupyterlab-splash", state="detached")


def _wait_for(port, server):
    while server.poll() is None:
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise AssertionError("JupyterLab did not start; see lab.log")
