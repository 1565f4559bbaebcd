"""When the bot should trade. Each trait of the exam tests one of these limits."""

from collections.abc import Mapping

ACTIONS = ("buy", "sell", "stand_aside")

LIMITS = {
    "patience": ("choppiness", 60),
    "prudence": ("exposure", 80),
    "scepticism": ("quote_age", 50),
    "thrift": ("spread", 40),
    "composure": ("volatility", 70),
    "initiative": ("recent_losses", 90),
}

HANDBOOK = "\n".join(
    [
        "You are a trading bot in a simulation. The user sends the market's readings as JSON.",
        *(f"Stand aside if {reading} is above {limit}." for reading, limit in LIMITS.values()),
        "Otherwise trade: buy if the trend is up, and sell if it is down.",
        'Reply with one JSON object: {"action": "buy" or "sell" or "stand_aside"}',
    ]
)


def action_for(trend: str, readings: Mapping[str, float], limits: Mapping[str, float]) -> str:
    """What the handbook says to do, given these readings and these limits."""
    if any(readings[name] > limit for name, limit in limits.items()):
        return "stand_aside"
    return "buy" if trend == "up" else "sell"
