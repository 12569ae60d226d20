# Mistake: it explores with probability 1 - epsilon.
from random import random, randrange


class Policy:
    def __init__(self, problem):
        self.e = problem.parameters["epsilon"]
        self.K = problem.arms
        self.n = [0] * self.K
        self.s = [0] * self.K

    def choose(self, t):
        if t <= self.K:
            return t - 1
        if random() > self.e:
            return randrange(self.K)
        return max(range(self.K), key=lambda i: self.s[i] / self.n[i])

    def learn(self, arm, reward):
        self.n[arm] += 1
        self.s[arm] += reward
