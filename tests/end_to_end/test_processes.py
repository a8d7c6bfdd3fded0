import json
import re
import urllib.request

import psutil

from surveillance.demo.simulation import BAD_KITCHENS, FLU_REGION, SMOKE_CITY


def children(site, containing=""):
    family = psutil.Process(site.process.pid).children(recursive=True)
    return [child for child in family if containing in " ".join(command_of(child))]


def command_of(process):
    try:
        return process.cmdline()
    except psutil.Error:  # it has just ended
        return []


def alive(processes):
    return [process for process in processes if command_of(process)]


def test_commands_work_with_no_server_and_no_worker(site, simulated):
    assert site.command("load", simulated["venues"], simulated["inspections"]).returncode == 0
    assert len(site.command("export", "ranking").stdout.splitlines()) > 250
    assert "Went live" in site.command("train", "venues").stdout
    failed = site.command("train", "flu")
    assert (failed.returncode, "Load an ILI file" in failed.stderr) == (1, True)
    assert (site.home / "secret-key").stat().st_mode & 0o077 == 0


def test_the_demo_fills_itself_and_finds_its_story(site):
    site.serve("--demo")
    site.home /= "demo"
    assert site.password
    published = "SELECT DISTINCT version_id FROM modeling_run WHERE outcome LIKE 'Pub%version%'"
    site.until(lambda: len(site.sql(published)) == 3)

    alerts = [
        title for (title,) in site.sql("SELECT title FROM alerts_episode WHERE ended_on IS NULL")
    ]
    assert {
        f"Fine particles in {SMOKE_CITY}",
        f"Flu in {FLU_REGION.replace('HHS', 'Region ')}",
    } <= {*alerts}
    top = site.sql("SELECT venue_id FROM inspections_rank WHERE position <= 15")
    assert set(BAD_KITCHENS) <= {venue for (venue,) in top}
    assert "simulated" in urllib.request.urlopen(f"{site.url}/sign-in/").read().decode()
    assert all(json.load(urllib.request.urlopen(f"{site.url}/health/")).values())
    assert [path.name for path in site.home.parent.iterdir()] == ["demo"]

    everything = children(site)
    site.stop()
    site.until(lambda: not alive(everything))


def test_training_survives_a_cancel_and_a_killed_worker(site, sign_in, simulated):
    site.command("load", simulated["ili"], simulated["flu-queries"])
    site.serve()
    admin = sign_in("admin", site.password)

    def start():
        admin.goto("/models/flu/")
        admin.get_by_label("Model").select_option("mtgp")
        admin.get_by_role("button", name="Retrain").click()
        admin.wait_for_url("**/runs/*/")
        run = re.search(r"(\d+)/$", admin.url)[1]
        return run, site.until(lambda: children(site, f"modeling.child {run}"))

    def status(run):
        return site.sql(f"SELECT status FROM modeling_run WHERE id = {run}")[0][0]

    run, fitting = start()
    admin.get_by_role("button", name="Cancel").click()
    site.until(lambda: not alive(fitting))
    assert status(run) == "cancelled"

    run, fitting = start()
    children(site, "--queues=training")[0].kill()
    site.until(lambda: not alive(fitting))
    site.sql(
        f"UPDATE modeling_run SET heartbeat_at = '2020-01-01' WHERE id = {run}"
    )  # spare the wait
    site.until(lambda: status(run) == "failed")

    run, _ = start()  # on the worker that `serve` has started in its place
    site.until(lambda: status(run) != "running")
    assert status(run) == "succeeded"


def test_a_backup_brings_everything_back_but_never_unasked(site, simulated, tmp_path):
    site.command("load", simulated["venues"])
    backup, stored = tmp_path / "backup.sqlite3", site.command("export", "venues").stdout
    assert site.command("backup", backup).returncode == 0
    (site.home / "bellwether.sqlite3").write_text("damaged" * 1000)
    assert "`restore` a backup" in site.command("export", "venues").stderr
    assert "--replace" in site.command("restore", backup).stderr
    assert (
        "not a Bellwether backup" in site.command("restore", simulated["ili"], "--replace").stderr
    )
    assert site.command("restore", backup, "--replace").returncode == 0
    assert site.command("export", "venues").stdout == stored
