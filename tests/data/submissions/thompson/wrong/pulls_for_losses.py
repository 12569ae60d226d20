# Mistake: the second parameter counts pulls, not losses.
import random


class Policy:
    def __init__(self, problem):
        self.wins = [0] * problem.arms
        self.pulls = [0] * problem.arms

    def choose(self, t):
        theta = [random.betavariate(1 + w, 1 + n) for w, n in zip(self.wins, self.pulls)]
        return theta.index(max(theta))

    def learn(self, arm, reward):
        self.wins[arm] += reward
        self.pulls[arm] += 1
