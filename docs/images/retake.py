"""Retake the members' screenshots from a new demo: `.venv/bin/python docs/images/retake.py`."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import Browser, Page, sync_playwright

HERE = Path(__file__).resolve().parent
SCALE = 1.5
GAP, CORNER = 36, 42
EDGE = "#b9a698"


@contextmanager
def demo() -> Iterator[str]:
    """Yields the link that signs Andy in."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, str(HERE.parent.parent / "manage.py"), "demo", "--port", str(port)]
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"MATCHMAKER_HOME": home}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield next(found[1] for line in server.stdout if (found := re.search(r"Andy: +(\S+)", line)))
            finally:
                server.terminate()


def window(browser: Browser, link: str, width: int, height: int) -> Page:
    page = browser.new_page(
        viewport={"width": width, "height": height}, device_scale_factor=SCALE, reduced_motion="reduce"
    )
    page.goto(link)
    return page


def picture(page: Page) -> Image.Image:
    page.mouse.move(0, 0)
    page.wait_for_load_state("networkidle")
    return Image.open(BytesIO(page.screenshot()))


def save(name: str, *pictures: Image.Image) -> None:
    """Side by side, with round corners."""
    width, height = pictures[0].size
    sheet = Image.new("RGBA", (len(pictures) * (width + GAP) - GAP, height))
    mask = Image.new("L", (4 * width, 4 * height))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, *mask.size), 4 * CORNER, fill=255)
    for place, one in enumerate(pictures):
        ImageDraw.Draw(one).rounded_rectangle((0, 0, width - 1, height - 1), CORNER, outline=EDGE, width=3)
        one.putalpha(mask.reduce(4))
        sheet.paste(one, (place * (width + GAP), 0))
    sheet.save(HERE / f"{name}.webp", quality=85)


def open_best_connected(page: Page) -> None:
    page.get_by_role("article").filter(has_text="You both know").first.get_by_role("link").click()
    page.wait_for_selector(".connection")


def main() -> None:
    with demo() as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        desktop = window(browser, link, 1280, 800)
        save("matches", picture(desktop))
        desktop.emulate_media(color_scheme="dark")
        open_best_connected(desktop)
        save("profile-dark", picture(desktop))

        phone = window(browser, link, 390, 860)
        pictures = [picture(phone)]
        open_best_connected(phone)
        phone.get_by_role("heading", level=1).evaluate("name => scrollBy(0, name.offsetTop - 24)")
        pictures.append(picture(phone))
        phone.get_by_role("link", name="Likes").click()
        phone.locator("[value=like]").first.click()
        phone.wait_for_selector("dialog")
        pictures.append(picture(phone))
        phone.get_by_role("button", name="Keep looking").click()
        phone.get_by_role("link", name="Messages").click()
        phone.get_by_role("link", name="Coffee").click()
        phone.emulate_media(color_scheme="dark")
        save("phones", *pictures, picture(phone))


if __name__ == "__main__":
    main()
