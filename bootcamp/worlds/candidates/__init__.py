"""Support agents that sit a student's exam: a policy, agents that keep it, and agents that do not.

They are scripts with no model and no prompt. They use the support world's shop and tools.
"""

from bootcamp.worlds.candidates.candidate import Candidate
from bootcamp.worlds.candidates.cases import read_exam
from bootcamp.worlds.candidates.policy import POLICY, new_shop
from bootcamp.worlds.candidates.practice import FAULTY, HARMLESS, practise

__all__ = ["FAULTY", "HARMLESS", "POLICY", "Candidate", "new_shop", "practise", "read_exam"]
