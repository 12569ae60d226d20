# Mistake: the logarithm is of the arm's pulls, not of the round.
from math import sqrt, log, inf

class Arm:
    def __init__(self):
        self.rewards = []
    @property
    def n(self):
        return len(self.rewards)
    def index(self, t):
        if self.n == 0:
            return inf
        return sum(self.rewards) / self.n + sqrt(2 * log(self.n) / self.n)

class Policy:
    def __init__(self, problem):
        self.arms = [Arm() for _ in range(problem.arms)]
    def choose(self, t):
        scores = [a.index(t) for a in self.arms]
        best, _ = max(enumerate(scores), key=lambda p: p[1])
        return best
    def learn(self, arm, reward):
        self.arms[arm].rewards.append(reward)
