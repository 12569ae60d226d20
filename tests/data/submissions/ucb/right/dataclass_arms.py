from __future__ import annotations

import math
from dataclasses import dataclass, field


@dataclass(slots=True)
class ArmStatistics:
    pulls: int = 0
    total: float = 0.0

    @property
    def mean(self) -> float:
        return self.total / self.pulls

    def compute_index(self, t: int) -> float:
        if not self.pulls:
            return math.inf
        return self.mean + math.sqrt(2 * math.log(t) / self.pulls)


@dataclass
class Policy:
    problem: object
    arms: list[ArmStatistics] = field(init=False)

    def __post_init__(self) -> None:
        self.arms = [ArmStatistics() for _ in range(self.problem.arms)]

    def choose(self, t: int) -> int:
        return max(range(len(self.arms)), key=lambda arm: self.arms[arm].compute_index(t))

    def learn(self, arm: int, reward: float) -> None:
        self.arms[arm].pulls += 1
        self.arms[arm].total += reward
