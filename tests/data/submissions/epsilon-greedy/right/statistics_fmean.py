from collections import defaultdict
from random import choice, random, seed
from statistics import fmean

seed(42)


class Policy:
    def __init__(self, problem):
        self.arm_count = problem.arms
        self.epsilon = problem.parameters.get("epsilon", 0.1)
        self.history = defaultdict(list)

    def choose(self, t):
        if len(self.history) < self.arm_count:
            return len(self.history)
        if random() >= self.epsilon:
            return max(self.history, key=lambda arm: fmean(self.history[arm]))
        return choice(list(self.history))

    def learn(self, arm, reward):
        self.history[arm].append(reward)
