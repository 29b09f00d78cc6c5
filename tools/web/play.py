"""Runs a web export in headless Chromium as if it were a program.

Usage: python play.py FOLDER [ARGUMENT...]

The arguments go to the game, its console comes out here, and its exit code is ours. With
--screenshot=FILE among them, the page is saved to FILE when the game prints PICTURE.
"""

import json
import shutil
import sys
import threading

from playwright.sync_api import Page, Route, sync_playwright
from serve import make_server

PICTURE = "Picture taken"
EXIT = "Game exited with "
ENGINE_START = "const engine = new Engine(GODOT_CONFIG);"
CHROMIUM_FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    # In an unoptimised template, 15 calls of GDScript within each other fill the usual stack of 1 MB.
    "--js-flags=--stack-size=7000",
]
# A browser gives 60 frames a second, and with --fixed-fps a game should run as fast as it can.
UNCAPPED_FRAMES = """
const channel = new MessageChannel(), waiting = [];
channel.port1.onmessage = () => waiting.shift()(performance.now());
window.requestAnimationFrame = (callback) => { waiting.push(callback); channel.port2.postMessage(0); };
"""
# When the canvas changes size, Godot calls the web's display server even if it is headless, and reads
# past its end. A canvas that is fixed at the size Godot starts from never changes.
FIXED_CANVAS = "GODOT_CONFIG.canvasResizePolicy = 0; canvas.width = canvas.height = 0;"


def pass_arguments(route: Route, arguments: list[str]) -> None:
    response = route.fetch()
    settings = f"{{args: {json.dumps(arguments)}, onExit: (code) => console.log('{EXIT}' + code)}}"
    start = f"Object.assign(GODOT_CONFIG, {settings}); {ENGINE_START}"
    if "--headless" in arguments:
        start = FIXED_CANVAS + start
    # The page only logs an exception that is thrown while the game starts.
    body = response.text().replace("console.error(err);", "reportError(err);")
    route.fulfill(response=response, body=body.replace(ENGINE_START, start))


def play(page: Page, address: str, arguments: list[str]) -> int:
    lines: list[str] = []
    page.on("console", lambda message: lines.append(message.text))
    # A panic or a library that cannot load ends the game with an exception, and no exit.
    page.on("pageerror", lambda error: lines.extend([f"ERROR: {error.stack or error}", EXIT + "1"]))
    page.route(address, lambda route: pass_arguments(route, arguments))
    if "--headless" in arguments:
        page.add_init_script(UNCAPPED_FRAMES)
    pictures = [given.split("=", 1)[1] for given in arguments if given.startswith("--screenshot=")]
    page.goto(address, timeout=0)
    while True:
        page.wait_for_timeout(20)
        while lines:
            line = lines.pop(0)
            print(line, flush=True)
            if line == PICTURE and pictures:
                page.screenshot(path=pictures[0], timeout=0)
            if line.startswith(EXIT):
                return int(line.removeprefix(EXIT))


def main(folder: str, arguments: list[str]) -> int:
    server = make_server(folder)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1152, "height": 648})
        return play(page, f"http://127.0.0.1:{server.server_port}/index.html", arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
