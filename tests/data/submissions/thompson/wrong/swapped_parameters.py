# Mistake: wins and losses are swapped in the Beta distribution.
import random
from collections import defaultdict


class Policy:
    def __init__(self, problem):
        self.arms = range(problem.arms)
        self.counts = defaultdict(lambda: [1, 1])

    def choose(self, t):
        return max(self.arms, key=lambda arm: random.betavariate(*self.counts[arm]))

    def learn(self, arm, reward):
        self.counts[arm][int(reward)] += 1
