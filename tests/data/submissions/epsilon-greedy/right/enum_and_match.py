import random
from enum import Enum, auto


class Mode(Enum):
    INITIALISE = auto()
    EXPLORE = auto()
    EXPLOIT = auto()


class Policy:
    def __init__(self, problem):
        self.epsilon = problem.parameters.epsilon
        self.arms = list(range(problem.arms))
        self.stats = {arm: (0, 0.0) for arm in self.arms}

    def get_mode(self, t):
        if t <= len(self.arms):
            return Mode.INITIALISE
        return Mode.EXPLORE if random.random() < self.epsilon else Mode.EXPLOIT

    def choose(self, t):
        match self.get_mode(t):
            case Mode.INITIALISE:
                return self.arms[t - 1]
            case Mode.EXPLORE:
                return random.choice(self.arms)
            case _:
                return max(self.arms, key=lambda arm: self.stats[arm][1] / self.stats[arm][0])

    def learn(self, arm, reward):
        count, total = self.stats[arm]
        self.stats = {**self.stats, arm: (count + 1, total + reward)}
