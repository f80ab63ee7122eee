from playwright.sync_api import expect

from matchmaker.people.models import Person


def test_a_new_installation_answers_a_browser_and_stays_empty(page, served):
    page.goto("/healthz")
    expect(page.locator("body")).to_contain_text("ok")
    assert not Person.objects.exists()
    assert "Traceback" not in served.output
