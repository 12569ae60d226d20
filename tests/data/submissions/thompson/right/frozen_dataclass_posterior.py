import dataclasses
import random
from typing import List


@dataclasses.dataclass(frozen=True)
class Beta:
    alpha: float = 1.0
    beta: float = 1.0

    def sample(self) -> float:
        return random.betavariate(alpha=self.alpha, beta=self.beta)

    def update(self, reward: float) -> "Beta":
        match reward:
            case 1:
                return dataclasses.replace(self, alpha=self.alpha + 1)
            case 0:
                return dataclasses.replace(self, beta=self.beta + 1)
        raise ValueError(f"reward must be 0 or 1, not {reward!r}")


class Policy:
    def __init__(self, problem):
        self.posteriors: List[Beta] = [Beta() for _ in range(problem.arms)]

    def choose(self, t: int) -> int:
        _, arm = max((posterior.sample(), arm) for arm, posterior in enumerate(self.posteriors))
        return arm

    def learn(self, arm: int, reward: float) -> None:
        self.posteriors[arm] = self.posteriors[arm].update(reward)
