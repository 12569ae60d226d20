from contextlib import suppress
from math import inf, log


class Policy:
    TOLERANCE = 1e-5

    def __init__(self, problem):
        self.rewards = {arm: [] for arm in range(problem.arms)}
        self.rounds_played = 0

    @staticmethod
    def compute_kl(p, q):
        with suppress(ZeroDivisionError, ValueError):
            if p == 0:
                return -log(1 - q)
            return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))
        return inf

    def compute_index(self, arm):
        rewards = self.rewards[arm]
        if not rewards:
            return inf
        lower = mean = sum(rewards) / len(rewards)
        upper = 1
        while upper - lower > self.TOLERANCE:
            q = (lower + upper) / 2
            is_inside = len(rewards) * self.compute_kl(mean, q) <= log(self.rounds_played)
            lower, upper = (q, upper) if is_inside else (lower, q)
        return upper

    def choose(self, t):
        return max(self.rewards, key=self.compute_index)

    def learn(self, arm, reward):
        self.rewards[arm] += [reward]
        self.rounds_played += 1
