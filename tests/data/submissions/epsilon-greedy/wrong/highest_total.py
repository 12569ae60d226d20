# Mistake: it exploits the highest total reward, not the highest average.
import random
from collections import Counter


class Policy:
    def __init__(self, problem):
        self.arm_count = problem.arms
        self.epsilon = problem.parameters["epsilon"]
        self.totals = Counter()

    def choose(self, t):
        if t <= self.arm_count:
            return t - 1
        if random.random() < self.epsilon:
            return random.randrange(self.arm_count)
        return self.totals.most_common(1)[0][0]

    def learn(self, arm, reward):
        self.totals[arm] += reward
