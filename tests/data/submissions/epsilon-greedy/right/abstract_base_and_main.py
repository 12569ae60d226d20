import logging
import random
from abc import ABC, abstractmethod
from types import SimpleNamespace

logger = logging.getLogger(__name__)


class Agent(ABC):
    def __init__(self, problem):
        self.counts = [0] * problem.arms
        self.values = [0.0] * problem.arms

    @abstractmethod
    def choose(self, t): ...

    def learn(self, arm, reward):
        self.counts[arm] += 1
        n = self.counts[arm]
        self.values[arm] = (n - 1) / n * self.values[arm] + reward / n
        logger.debug("arm %d has mean %.3f", arm, self.values[arm])


class Policy(Agent):
    def __init__(self, problem):
        super().__init__(problem)
        self.epsilon = problem.parameters["epsilon"]

    def choose(self, t):
        if not all(self.counts):
            return self.counts.index(0)
        if random.random() < self.epsilon:
            return int(random.random() * len(self.counts))
        best = max(self.values)
        return random.choice([arm for arm, value in enumerate(self.values) if value == best])


if __name__ == "__main__":
    agent = Policy(SimpleNamespace(arms=2, parameters={"epsilon": float(input("epsilon: "))}))
    print(agent.choose(1))
