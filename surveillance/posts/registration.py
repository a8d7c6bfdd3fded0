from surveillance.backtests import backtests
from surveillance.posts import backtest

backtests.register(backtest.TEXT)
