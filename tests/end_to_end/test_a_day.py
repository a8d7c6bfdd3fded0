"""From `serve --demo` to a recorded visit, in a browser, as each role."""

import httpx
from playwright.sync_api import expect

from surveillance.demo.simulation import BAD_KITCHENS, FLU_REGION, SMOKE_CITY, UNSUSPECTED_KITCHEN
from tests.servers import until
from tests.sites import alive

NEWCOMER = "alexandra.featherstonehaugh@health.example.gov"  # too wide for a phone


def click(page, name, role="link"):
    page.get_by_role(role, name=name).first.click()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def add_inspector(admin, username):
    click(admin, "People")
    admin.get_by_label("Username").fill(username)
    admin.get_by_label("Role").select_option("inspector")
    click(admin, "Add", "button")
    return admin.locator(".secret").inner_text()


def read_signals(page):
    page.locator(".multiple", has_text="Region 4").click()
    expect(page.locator("h1")).to_contain_text("Region 4 is at about")
    expect(page.locator("h1")).to_contain_text("rising")
    expect(page.locator(".legendtext", has_text="Not yet reported")).to_be_visible()
    expect(page.locator("#provenance")).to_contain_text("blend, version 1")
    click(page, "Flu")
    click(page, "Which places move together")
    expect(page.locator(".heatmap-label")).to_have_count(11 * 11)
    click(page, "Today")
    click(page, "open alerts")
    page.locator(".alerts .urgent a", has_text=f"Fine particles in {SMOKE_CITY}").first.click()
    expect(page.get_by_role("row", name="Worse").first).to_contain_text("AQI")
    click(page, "Acknowledge", "button")
    click(page, "See the chart")
    expect(page.locator(".legendtext", has_text="Measured")).to_be_visible()


def label_posts(page):
    click(page, "Posts")
    click(page, "Label symptoms")
    page.wait_for_load_state()
    page.keyboard.press("6")
    expect(page.locator("[data-key='6']")).to_be_checked()
    page.keyboard.press("s")
    expect(page.get_by_role("status")).to_have_text("You have labelled 1 text.")


def check_the_planted_story(site):
    published = "SELECT DISTINCT job FROM modeling_run WHERE outcome LIKE 'Pub%version%'"
    until(lambda: {("flu",), ("air",), ("venues",)} <= {*site.sql(published)})
    until(lambda: not site.sql("SELECT 1 FROM modeling_run WHERE finished_at IS NULL"))
    alerts = site.sql("SELECT title FROM alerts_episode WHERE ended_on IS NULL")
    assert {
        f"Fine particles in {SMOKE_CITY}",
        f"Flu in {FLU_REGION.replace('HHS', 'Region ')}",
        "Sick patrons at Garden Gate Buffet",
    } <= {title for (title,) in alerts}
    top = site.sql("SELECT venue_id FROM inspections_rank WHERE position <= 14")
    assert {*BAD_KITCHENS, UNSUSPECTED_KITCHEN} <= {venue for (venue,) in top}


def test_the_demo_fills_itself_and_serves_each_roles_day(site, sign_in):
    site.serve_demo()
    assert [path.name for path in site.home.iterdir()] == ["demo"]
    assert (site.home / "demo/secret-key").stat().st_mode & 0o077 == 0
    assert "simulated" in httpx.get(f"{site.url}/sign-in/", timeout=60).text
    check_the_planted_story(site)
    assert all(httpx.get(f"{site.url}/health/", timeout=60).json().values())
    admin = sign_in("admin", site.password)
    newcomers_password = add_inspector(admin, NEWCOMER)

    epidemiologist = sign_in("epidemiologist", site.password)
    read_signals(epidemiologist)
    label_posts(epidemiologist)

    supervisor = sign_in("supervisor", site.password)
    click(supervisor, "Venues")
    venue = supervisor.locator("[data-position='1'] strong").inner_text()
    supervisor.locator(".pin").first.click()
    supervisor.locator(".leaflet-popup-content a").click()
    expect(supervisor.locator("h1")).to_contain_text(f"{venue} ranks 1st")
    expect(supervisor.locator(".reasons li").first).to_be_visible()
    supervisor.get_by_label("Inspector").select_option(NEWCOMER)
    click(supervisor, "Dispatch", "button")
    expect(supervisor.locator(".notice.good")).to_contain_text(f"{NEWCOMER} is dispatched")

    inspector = sign_in(NEWCOMER, newcomers_password, width=390)
    click(inspector, "My visits")
    expect(inspector.get_by_text("saved on this device")).to_be_visible()
    click(inspector, f"Open {venue}")
    inspector.get_by_label("Failed").check()
    inspector.get_by_label("Critical").fill("3")
    inspector.get_by_label("Notes").fill("Chicken held at 12 °C")
    assert fits(inspector)
    inspector.context.set_offline(True)
    click(inspector, "Record the visit", "button")
    expect(inspector.get_by_role("alert")).to_contain_text("no connection")
    inspector.context.set_offline(False)
    expect(inspector.locator("h1")).to_contain_text("You have no visits to make today")
    inspector.wait_for_load_state()
    assert inspector.evaluate("localStorage.length") == 0

    inspector.evaluate("localStorage.setItem('visit-of-someone-else-unsent', 'yes')")
    click(inspector, "My visits")
    expect(inspector.get_by_text("now belongs to someone else")).to_be_visible()
    click(inspector, "OK", "button")
    click(inspector, f"Open {venue}")  # its re-inspection
    inspector.get_by_label("No entry").check()
    click(inspector, "Record the visit", "button")
    expect(inspector.locator(".notice.good")).to_contain_text("no entry")
    expect(inspector.get_by_text("now belongs to someone else")).to_be_hidden()

    supervisor.reload()
    expect(supervisor.get_by_role("row", name="Chicken held at 12 °C")).to_contain_text("Failed")

    admin.set_viewport_size({"width": 390, "height": 850})
    for url in admin.locator("nav[aria-label=Sections] a").evaluate_all(
        "links => links.map(a => a.href)"
    ):
        admin.goto(url)
        assert fits(admin), url
    admin.goto("/api/")
    expect(admin.get_by_text("/api/v1/ranking/")).to_be_visible()

    for page in (epidemiologist, supervisor, inspector, admin):
        page.close()
    everything = site.family()
    site.stop()
    until(lambda: not alive(everything))
