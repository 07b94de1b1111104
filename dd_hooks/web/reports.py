"""Health and activity."""

import os
from collections import Counter
from datetime import date, timedelta

from starlette.responses import Response

from dd_hooks.memory.format.schema import LIVE
from dd_hooks.memory.health.examine import examine
from dd_hooks.state.log import entries, usage
from dd_hooks.web.page import Page, route

_DAYS = 30


@route("/health")
def health(page: Page) -> Response:
    findings = examine(page.store, os.environ)
    shown, pager = page.paged(findings, 100)
    stale = {each.memory for each in shown if each.code == "evidence_changed"}
    versions = {
        summary["id"]: page.store.load(summary).version
        for summary in page.summaries
        if summary["id"] in stale
    }
    return page.render("health.html", findings=shown, total=len(findings), pager=pager, versions=versions)


@route("/activity")
def activity(page: Page) -> Response:
    folder = page.store.project.shared_state
    counts = Counter((date.fromtimestamp(entry["at"]), entry["what"]) for entry in entries(folder))
    dates = [date.today() - timedelta(days=back) for back in reversed(range(_DAYS))]
    days = [(day, counts[day, "delivered"], counts[day, "reported"] + counts[day, "paused"]) for day in dates]
    used = usage(folder)
    live = [summary for summary in page.summaries if summary["status"] in LIVE]
    fired = [
        (summary, used["memories"][summary["id"]]) for summary in live if summary["id"] in used["memories"]
    ]
    return page.render(
        "activity.html",
        days=days,
        peak=max(count for _, *pair in days for count in pair),
        sessions=len(used["sessions"]),
        noisiest=sorted(fired, key=lambda pair: -pair[1]["characters"])[:10],
        silent=[summary for summary in live if summary["id"] not in used["memories"]],
    )


ROUTES = [health, activity]
