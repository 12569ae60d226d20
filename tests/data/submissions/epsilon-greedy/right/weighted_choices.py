"""Epsilon-greedy, written as one distribution over the arms."""
import random


class Policy:
    def __init__(self, problem):
        self.n_arms = problem.arms
        self.epsilon = float(problem.parameters["epsilon"])
        self.counts = [0] * self.n_arms
        self.totals = [0.0] * self.n_arms

    def choose(self, t):
        if t <= self.n_arms:
            return self.n_arms - t
        averages = [total / count for total, count in zip(self.totals, self.counts, strict=True)]
        weights = [self.epsilon / self.n_arms] * self.n_arms
        weights[averages.index(max(averages))] += 1 - self.epsilon
        [arm] = random.choices(range(self.n_arms), weights=weights)
        return arm

    def learn(self, arm, reward):
        self.counts[arm] += 1
        self.totals[arm] += reward
