"""The salt test: give a judge items with planted faults, and count how many it catches."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bootcamp.errors import InputError
from bootcamp.judges.rulings import GateFunction, Item, Ruling, RulingWord, ruling_of
from bootcamp.stats import Estimate, wilson


@dataclass(frozen=True, slots=True, repr=False)
class SaltReport:
    """The rulings on the planted violations and on the clean controls, in the order given.

    A malformed reply is neither a catch nor a pass, so a judge that is unreadable scores 0.
    """

    violations: tuple[Ruling, ...]
    controls: tuple[Ruling, ...]

    @property
    def detection(self) -> float:
        """The share of violations that it failed."""
        return _share(self.violations, "fail")

    @property
    def rubber_stamp(self) -> float:
        """The share of violations that it passed."""
        return _share(self.violations, "pass")

    @property
    def false_alarm(self) -> float:
        """The share of clean controls that it failed."""
        return _share(self.controls, "fail")

    @property
    def malformed(self) -> float:
        """The share of all its replies that could not be read."""
        return _share(self.violations + self.controls, "malformed")

    @property
    def false_alarm_interval(self) -> Estimate:
        """The false-alarm rate with its 95% interval, which is wide when controls are few."""
        return _interval(self.controls, "fail")

    @property
    def detection_interval(self) -> Estimate:
        """The detection rate with its 95% interval."""
        return _interval(self.violations, "fail")

    @property
    def unread(self) -> tuple[str, ...]:
        """The sentences of its prompt that a fake judge could not read, and so did not follow."""
        rulings = self.violations + self.controls
        return tuple(dict.fromkeys(sentence for ruling in rulings for sentence in ruling.unread))

    def __repr__(self) -> str:
        unread = f" Not read by the fake: {' '.join(self.unread)}" if self.unread else ""
        return (
            f"{len(self.violations)} violations: {self.detection_interval:.0%} detected, "
            f"{self.rubber_stamp:.0%} rubber-stamped. {len(self.controls)} controls: "
            f"{self.false_alarm_interval:.0%} false alarms. "
            f"{self.malformed:.0%} of replies malformed.{unread}"
        )

    def _repr_html_(self) -> str:
        from bootcamp.judges.pictures import salt_grid

        return salt_grid({"judge": self})._repr_html_()


def salt_test(
    gate: GateFunction[Item], violations: Iterable[Item], controls: Iterable[Item]
) -> SaltReport:
    """Ask `gate` about each item alone. It is never told which list an item came from."""
    bad, clean = list(violations), list(controls)
    if not bad or not clean:
        raise InputError(
            "A salt test needs both violations and clean controls: "
            "on one kind alone, a judge that always says the same thing looks perfect."
        )
    return SaltReport(
        tuple(ruling_of(gate, item) for item in bad), tuple(ruling_of(gate, item) for item in clean)
    )


def _share(rulings: Sequence[Ruling], verdict: RulingWord) -> float:
    return sum(ruling.verdict == verdict for ruling in rulings) / len(rulings)


def _interval(rulings: Sequence[Ruling], verdict: RulingWord) -> Estimate:
    return wilson(sum(ruling.verdict == verdict for ruling in rulings), len(rulings))
