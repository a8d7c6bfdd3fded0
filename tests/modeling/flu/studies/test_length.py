from modeling.flu.studies.length import training_length


def test_lengths_stop_where_history_does_and_no_fit_is_repeated(country, backtests):
    shares = []
    found = training_length(
        country(), models=["en", "mten"], seasons=2, progress=lambda share, _: shares.append(share)
    )
    fits = [(start.year, given.train_years) for _, given, start in backtests if given.model == "en"]
    # 2012–13 has 53 weeks, so the history before each season is just over whole years.
    assert fits == [(2013, 1), (2013, 2), (2014, 1), (2014, 2), (2014, 3)]
    accuracy, gains = (table.rows for table in found.tables)
    assert accuracy["Training years"].tolist() == [1, 1, 2, 2, 3, 3]
    assert (accuracy.r > 0.9).all()
    assert set(zip(gains.Model, gains.Against, strict=True)) == {("mten", "en")}
    assert "on 3 years rather than 1" in found.headline
    assert shares == sorted(shares)


def test_one_year_of_history_is_said_to_be_all(country):
    found = training_length(country(start="2013-12-01"), models=["en"], seasons=1)
    assert found.headline.startswith("There is only 1 year")
