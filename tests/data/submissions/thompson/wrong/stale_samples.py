# Mistake: only the pulled arm gets a new draw.
import random


class Policy:
    def __init__(self, problem):
        self.alpha = [1] * problem.arms
        self.beta = [1] * problem.arms
        self.samples = [random.random() for _ in range(problem.arms)]

    def choose(self, t):
        return self.samples.index(max(self.samples))

    def learn(self, arm, reward):
        self.alpha[arm] += reward
        self.beta[arm] += 1 - reward
        self.samples[arm] = random.betavariate(self.alpha[arm], self.beta[arm])
