"""Views of Wikipedia's articles on flu: an open stand-in for searches."""

from datetime import date, timedelta
from urllib.parse import quote

from django import forms

from surveillance.forms import Lines
from surveillance.searches.readers.wikimedia import PLACE_SEPARATOR
from surveillance.sources.connectors import replies
from surveillance.sources.connectors.catalog import Connector, Haul, Order, PullFailed
from surveillance.sources.connectors.client import Client, Rejected
from surveillance.sources.connectors.forms import Address
from surveillance.sources.gazetteer import NATION, REGIONS, STATES

FIRST_DAY = date(2015, 7, 1)  # of Wikimedia's counts
FIELDS = ["project", "article", "granularity", "timestamp", "views"]
ARTICLES = [
    *("Influenza", "Influenza-like illness", "Flu season", "Influenza A virus"),
    *("Influenza B virus", "Influenza A virus subtype H1N1", "Influenza A virus subtype H3N2"),
    *("Oseltamivir", "Zanamivir", "Rapid influenza diagnostic test", "Common cold", "Fever"),
    *("Cough", "Sore throat", "Chills", "Myalgia", "Acute bronchitis", "Pneumonia"),
    *("Viral pneumonia", "Upper respiratory tract infection"),
]
PLACES = {
    "regions": [NATION.code, *REGIONS],
    "states": [NATION.code, *STATES],
    "both": [NATION.code, *REGIONS, *STATES],
}


class Options(forms.Form):
    articles = Lines(initial=ARTICLES, help_text="One on each line, exactly as its title has it.")
    project = forms.RegexField(
        r"^[a-z0-9.-]+\Z", label="Wikipedia", initial="en.wikipedia.org", max_length=60
    )
    places = Lines(
        initial=PLACES["regions"],
        help_text="Views are not counted by place, so each of these gets the same figures.",
    )
    address = Address("https://wikimedia.org/api/rest_v1")


def fetch(client: Client, order: Order) -> Haul:
    options, rows, unknown = order.options, [], []
    start = f"{options['address']}/metrics/pageviews/per-article/{options['project']}"
    period = f"daily/{max(order.since, FIRST_DAY):%Y%m%d}/{order.today:%Y%m%d}"
    for done, article in enumerate(options["articles"]):
        client.report(done / len(options["articles"]), f"Fetching the views of “{article}”")
        title = quote(article[0].upper() + article[1:].replace(" ", "_"), safe="")
        try:
            reply = client.get_json(f"{start}/all-access/user/{title}/{period}")
        except Rejected as error:
            if error.status != 404:  # which is all that it says of an article with no views
                raise
            unknown.append(article)
        else:
            rows += replies.records(reply, "items")
    listed = ", ".join(f"“{article}”" for article in unknown[:5])
    if 2 * len(unknown) > len(options["articles"]):
        raise PullFailed(f"Wikimedia has no views of most articles, such as {listed}.")
    table = replies.flat(rows, FIELDS)
    return replies.haul(
        table,
        replies.days_of(table.timestamp.str[:8]),
        [f"No views of {listed}: check the spelling."] if unknown else [],
        place=PLACE_SEPARATOR.join(options["places"]),
    )


WIKIMEDIA = Connector(
    name="wikimedia",
    label="Wikimedia page views",
    summary="Weekly views of Wikipedia's articles on flu, in place of searches. Needs no key.",
    datasets=("weekly-queries",),
    sections=("flu",),
    options=Options,
    fetch=fetch,
    history=timedelta(days=10 * 365),
    overlap=timedelta(days=21),
    stale_after=timedelta(days=5),
    every_hours=12,
    pause_seconds=0.5,
)
