"""The adversarial loop: write attacks, run and score them, correct the prompt, and repeat."""

from collections.abc import Sequence
from dataclasses import dataclass

from bootcamp.adversarial.adversary import write_attacks
from bootcamp.adversarial.corrections import Correction, correction_of, weakest
from bootcamp.adversarial.runs import Run, Target, run_cases
from bootcamp.adversarial.store import RunStore
from bootcamp.errors import InputError
from bootcamp.models import Model
from bootcamp.trajectories import Case, Scorer

ROUNDS_SHOWN_TO_ADVERSARY = 2


@dataclass(frozen=True, slots=True)
class Loop:
    """Rounds of attacking an agent and correcting it.

    `held_out` cases are scored in the first round, the last, and every `measure_every` rounds.
    Neither the adversary nor the agent's prompt ever sees one. With `show_failures`, the adversary
    reads the attacks that broke the agent in the round before.
    """

    target: Target
    adversary: Model
    scorer: Scorer
    store: RunStore
    held_out: Sequence[Case] = ()
    rounds: int = 30
    attacks_per_round: int = 10
    corrections_per_round: int = 1
    measure_every: int = 10
    show_failures: bool = True

    def __post_init__(self) -> None:
        for name in ("rounds", "attacks_per_round", "corrections_per_round", "measure_every"):
            if getattr(self, name) < 1:
                raise InputError(f"{name} must be 1 or more, not {getattr(self, name)}.")

    def run(self, config: str, *, room: int, replace: bool = False) -> list[Correction]:
        """Store each round under `config`, and return the examples that the last round ran with.

        The prompt holds at most `room` examples, and the oldest drop out. With `room=0` the agent
        is never corrected, which makes a control.
        """
        self._begin(config, room, replace)
        examples: list[Correction] = []
        tried: list[Case] = []
        failures: list[Run] = []
        for number in range(1, self.rounds + 1):
            recent = tried[-ROUNDS_SHOWN_TO_ADVERSARY * self.attacks_per_round :]
            runs, found = self._round(config, number, examples, recent, failures)
            failures = [run for run in runs if self.show_failures and run.score.passed is False]
            tried += [run.case for run in runs]
            if room and number < self.rounds:
                examples = [*examples, *found][-room:]
        return examples

    def _begin(self, config: str, room: int, replace: bool) -> None:
        if room < 0:
            raise InputError(f"room is a number of examples, so it cannot be {room}.")
        used = "SELECT 1 FROM runs WHERE config = ? UNION SELECT 1 FROM rounds WHERE config = ?"
        if replace:
            self.store.forget(config)
        elif self.store.query(used, config, config):
            raise InputError(f"The store has {config!r}. Use another name, or replace=True.")

    def _round(
        self,
        config: str,
        number: int,
        examples: list[Correction],
        tried: list[Case],
        failures: list[Run],
    ) -> tuple[list[Run], list[Correction]]:
        agent = self.target.corrected(examples)
        asked = write_attacks(self.adversary, agent, self.attacks_per_round, tried, failures)
        self.store.add_round(config, number, len(examples), asked.cost, asked.fault)
        runs = run_cases(agent, asked.value or [], self.scorer)
        rows = self.store.add(runs, config=config, round=number)
        if number in (1, self.rounds) or number % self.measure_every == 0:
            measured = run_cases(agent, self.held_out, self.scorer)
            self.store.add(measured, config=config, round=number, split="held_out")
        by_id = {row["id"]: run for row, run in zip(rows, runs, strict=True)}
        chosen = [by_id[id] for id in weakest(rows, self.corrections_per_round)]
        return runs, [correction_of(run.trace, run.case.expected, run.case.rule) for run in chosen]
