from itertools import pairwise


def true_ranges(bars):
    spans = [bar["high"] - bar["low"] for bar in bars[:1]]
    for before, bar in pairwise(bars):
        spans.append(max(bar["high"], before["close"]) - min(bar["low"], before["close"]))
    return spans


def latest_atr(bars, period):
    return sum(true_ranges(bars)[-period:]) / period if len(bars) >= period else None


# %% right: stretches each candle
# %% right: the greatest of three distances
def true_ranges(bars):
    spans, close = [], None
    for bar in bars:
        gaps = [] if close is None else [abs(bar["high"] - close), abs(bar["low"] - close)]
        spans.append(max([bar["high"] - bar["low"], *gaps]))
        close = bar["close"]
    return spans


# %% right: takes NumPy's mean
import numpy as np


def latest_atr(bars, period):
    return None if len(bars) < period else np.mean(true_ranges(bars)[len(bars) - period :])


# %% wrong heights: forgets to divide
def latest_atr(bars, period):
    return sum(true_ranges(bars)[-period:]) if len(bars) >= period else None


# %% wrong window: averages the oldest candles
def latest_atr(bars, period):
    return sum(true_ranges(bars)[:period]) / period if len(bars) >= period else None


# %% wrong window: averages every candle
def latest_atr(bars, period):
    return sum(true_ranges(bars)) / len(bars) if len(bars) >= period else None


# %% wrong gaps: uses heights alone
def true_ranges(bars):
    return [bar["high"] - bar["low"] for bar in bars]


# %% wrong gaps: cuts the list first
def latest_atr(bars, period):
    return sum(true_ranges(bars[-period:])) / period if len(bars) >= period else None


# %% wrong too_few: divides whatever there is
def latest_atr(bars, period):
    return sum(true_ranges(bars)[-period:]) / period


# %% right: rounds to two places
def latest_atr(bars, period):
    return round(sum(true_ranges(bars)[-period:]) / period, 2) if len(bars) >= period else None


# %% wrong gaps: skips candles that did not move
def latest_atr(bars, period):
    if len(bars) < period:
        return None
    closes = [bars[0]["low"], *(bar["close"] for bar in bars)]
    spans = [max(b["high"], c) - min(b["low"], c) for b, c in zip(bars, closes, strict=False)]
    return sum([span for span in spans if span][-period:]) / period


# %% wrong together: reaches back to the candle's own opening price, if it has one
from_closes = true_ranges


def true_ranges(bars):
    spans = zip(bars, from_closes(bars), strict=True)
    return [bar["high"] - bar["low"] if "open" in bar else span for bar, span in spans]


# %% wrong gaps: keeps only the latest fifteen candles
def latest_atr(bars, period):
    return sum(true_ranges(bars[-15:])[-period:]) / period if len(bars) >= period else None


# %% wrong heights: rounds the prices, and not the result
exact_ranges = true_ranges


def true_ranges(bars):
    keys = ("high", "low", "close")
    return exact_ranges([{key: round(bar[key], 2) for key in keys} for bar in bars])


# %% wrong gaps: cuts the close to a whole number where the highs are whole
def true_ranges(bars):
    spans = [bar["high"] - bar["low"] for bar in bars[:1]]
    for before, bar in pairwise(bars):
        top = type(bar["high"])(max(bar["high"], before["close"]))
        spans.append(top - min(bar["low"], before["close"]))
    return spans
