"""axe-core on every member's page, and a check that none of them scrolls sideways."""

from axe_playwright_python.sync_playwright import Axe

from matchmaker.accounts import links
from matchmaker.connect.notices import unsubscribe_signer
from tests.factories import change
from tests.pages.scenes import busy_member, make_member, turn_on
from tests.pages.test_query_counts import MEMBERS_PAGES, STRANGERS_PAGES, address_parts

NOT_PAGES = ("/badges/", "/suggest/", "{ben}photos/")
ACCOUNT_PAGES = [
    "/accounts/password/change/",
    "/accounts/email/",
    "/accounts/logout/",
    "/accounts/reauthenticate/",
    "/nothing/",
]


def faults(page):
    """Each page is judged light on a phone and dark on a desktop."""
    found = []
    for width, scheme in ((360, "light"), (1280, "dark")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append((page.url, scheme, "scrolls sideways"))
        if page.evaluate("[...document.querySelectorAll('.top > *')].some(part => part.offsetHeight > 80)"):
            found.append((page.url, scheme, "the top bar is squeezed"))
        found += [
            (page.url, scheme, rule["id"], rule["nodes"][0]["html"])
            for rule in Axe().run(page).response["violations"]
            if rule["impact"] != "minor"
        ]
    return found


def test_no_page_has_an_accessibility_fault(new_page):
    scene = busy_member(2)
    turn_on(name="The Society of " + "Long Names " * 7)
    change(scene.ben, name="Ben " + "Wolfeschlegel" * 8, interests=["Jazz", "Long" * 70])
    parts, page, found = address_parts(scene), new_page(), []

    def visit(*paths):
        for path in paths:
            page.goto(path.format(**parts))
            found.extend(faults(page))

    visit(*STRANGERS_PAGES, "/join/dead/", "/accounts/signup/", "/accounts/confirm-email/")
    visit(links.organiser_setup_link(), links.reset_link(scene.ada.user))
    visit(f"/unsubscribe/{unsubscribe_signer.sign(scene.ada.public_id)}/")

    page.goto(links.sign_in_link(scene.ada.user))
    visit(*(path for path in MEMBERS_PAGES if not path.startswith(NOT_PAGES)), *ACCOUNT_PAGES)
    for path, button, result in [
        ("/matches/", "summary", ".tuning"),
        ("/likes/", "[value=like]", "dialog"),
        (parts["ben"], "summary", ".sheet"),
    ]:
        page.goto(path)
        page.click(button)
        page.wait_for_selector(result)
        found += faults(page)

    newcomer = make_member()
    page.goto(links.sign_in_link(newcomer.user))
    visit("/likes/", "/friends/", "/messages/", "/notices/", "/me/", "/matches/?radius=0")
    for state in ({"status": "paused"}, {"suspended": True}):
        change(newcomer, **state)
        visit("/matches/")
    assert found == []

    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert "button-name" in str(faults(page)), "axe-core should notice a fault"
