from surveillance.accounts.roles import Right
from surveillance.searches import stores
from surveillance.searches.readers import READERS
from surveillance.sources.datasets import Dataset, Export, datasets, exports

datasets.register(
    Dataset(
        stores.WEEKLY,
        "Weekly searches",
        READERS,
        export="queries",
        columns="location, week_ending, query, frequency; or a column per query",
    ),
    Dataset(
        stores.DAILY,
        "Daily searches",
        READERS,
        export="queries",
        columns="location, date, query, frequency; or a column per query",
    ),
)
exports.register(Export("queries", Right.SEE_SIGNALS, stores.export))
