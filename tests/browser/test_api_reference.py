from playwright.sync_api import expect


def test_the_api_reference_works_under_the_content_security_policy(page, served):
    complaints, addresses = [], []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("request", lambda request: addresses.append(request.url))
    page.goto("/api/v1/docs")
    page.get_by_text("List Matches", exact=True).click()
    expect(page.get_by_text("The people whom one person should meet.")).to_be_visible()
    assert complaints == []
    assert all(address.startswith((served.url, "data:")) for address in addresses)
