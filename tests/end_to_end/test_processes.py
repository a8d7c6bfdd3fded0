import re

import pytest
from playwright.sync_api import expect

from tests.servers import until
from tests.sites import alive


def test_commands_work_with_no_server_and_no_worker(site, simulated):
    site.output("load", simulated["venues"], simulated["inspections"])
    assert len(site.output("export", "ranking").splitlines()) > 250
    assert "Went live" in site.output("train", "venues")
    failed = site.command("train", "flu")
    assert (failed.returncode, "Load an ILI file" in failed.stderr) == (1, True)


def upload(admin, files):
    def click(name, role="link"):
        admin.get_by_role(role, name=name).first.click()

    click("Upload the first file")
    admin.get_by_label("Files to add").set_input_files(files)
    click("Upload and preview", "button")
    expect(admin.get_by_text("Ready to import")).to_have_count(len(files))
    click(files[0].name)
    for file in files:
        expect(admin.locator("h1")).to_contain_text(file.name)
        click("Import it", "button")
        expect(admin.locator("h1")).to_contain_text("Imported")
        click("Load another file" if file == files[-1] else "Next:")


@pytest.mark.both_stacks
def test_uploads_train_through_a_cancel_and_a_killed_worker(site, sign_in, simulated):
    site.serve_everything()
    admin = sign_in("admin", site.password)
    upload(admin, [simulated["ili"], simulated["flu-queries"]])

    def start():
        admin.goto("/models/flu/")
        admin.get_by_label("Model").select_option("mtgp")
        admin.get_by_role("button", name="Retrain").click()
        admin.wait_for_url("**/runs/*/")
        expect(admin.get_by_role("progressbar")).to_be_visible()
        run = re.search(r"(\d+)/$", admin.url)[1]
        return run, until(lambda: site.family(f"modeling.child {run}"))

    def status(run):
        return site.one(f"SELECT status FROM modeling_run WHERE id = {run}")

    run, fitting = start()
    admin.get_by_role("button", name="Cancel").click()
    until(lambda: not alive(fitting))
    assert status(run) == "cancelled"

    run, fitting = start()
    admin.close()  # which would go on asking for the run's progress
    site.workers("training")[0].kill()
    until(lambda: not alive(fitting))
    if site.database_url:  # else `serve` starts another in its place
        site.start("worker", "training")
    site.sql(f"UPDATE modeling_run SET heartbeat_at = '2020-01-01' WHERE id = {run}")  # no waiting
    until(lambda: status(run) not in ("queued", "running"))
    assert site.sql(f"SELECT status, attempt FROM modeling_run WHERE id = {run}") == [
        ("succeeded", 2)
    ]


@pytest.mark.both_stacks
def test_a_second_worker_joins_a_study_and_finishes_it_when_the_first_dies(site, simulated):
    site.output("load", simulated["ili"], simulated["flu-queries"])
    first = site.start("worker", "training")
    until(lambda: site.sql("SELECT 1 FROM modeling_pulse"))
    study = site.start("study", "flu-comparison", "--set=models=ar", "--set=seasons=2")
    (fitting,) = until(lambda: site.family("modeling.child"))
    until(lambda: site.sql("SELECT 1 FROM modeling_foldclaim"))
    fitting.suspend()  # so that it can't finish alone
    site.start("worker", "training")
    until(lambda: site.family("--helping"))
    first.kill()
    fitting.kill()
    site.sql("UPDATE modeling_foldclaim SET heartbeat_at = '2020-01-01'")  # no waiting
    assert "ar has an MAE of" in study.communicate()[0]
    assert site.one("SELECT attempt FROM modeling_run WHERE kind = 'study'") == 1
