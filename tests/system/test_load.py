"""Fifty members at once, across an import, a retrain and a model switch.

It lasts until those are over. For the long form: `LOAD_SECONDS=120 ./run test -s tests/system/test_load.py`.
"""

import os
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from tests.system.members import Member

SECONDS = int(os.environ.get("LOAD_SECONDS", "0"))
PAUSE_SECONDS = 1 if SECONDS else 5  # between a member's rounds of four requests
MOST_ROUNDS = 250  # below the rate limits
NEWCOMERS = 2000 if SECONDS else 200


def test_no_request_fails_and_no_acknowledged_write_is_lost(stack, site):
    files, enough = site.newcomers(NEWCOMERS), threading.Event()

    def keep_busy(member):
        for _ in range(MOST_ROUNDS):
            member.browse_like_and_message()
            if enough.wait(PAUSE_SECONDS):
                return

    with site.serve(MATCHMAKER_WEB_WORKERS="2") as server, ThreadPoolExecutor(50) as pool:
        members = [Member(server, seeded) for seeded in site.seeded["members"]]
        started, busy = time.monotonic(), [pool.submit(keep_busy, member) for member in members]
        try:
            site.run("import_community", *files, "--visible")
            assert site.outcome(site.start_job("retrain")) == ("done", "")
            assert site.value("SELECT people FROM matching_snapshot") > NEWCOMERS
            switched = time.monotonic()
            time.sleep(
                max(PAUSE_SECONDS + 1, started + SECONDS - switched)
            )  # the load goes on after the switch
        finally:
            enough.set()
        for outcome in busy:
            outcome.result()
        assert site.matches(server)["model"] == site.value("SELECT model_version FROM matching_snapshot")

    assert len(members) == 50
    for member in members:
        member.assert_nothing_was_lost(site)
    assert any(member.likes for member in members)
    for unwanted in ("database is locked", "Traceback", "Private words", "/enter/"):
        assert unwanted not in server.output

    times = [seconds * 1000 for member in members for seconds in member.seconds]
    print(
        f"{stack.name}: {len(times):,} requests in {time.monotonic() - started:.0f} s, "
        f"{sum(len(member.likes) + len(member.messages) for member in members):,} writes, "
        f"switch at {switched - started:.0f} s, "
        f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
    )
