import random

RNG = random.Random(2024)


def sample_beta(a, b):
    x = RNG.gammavariate(a, 1.0)
    y = RNG.gammavariate(b, 1.0)
    return x / (x + y)


class Policy:
    def __init__(self, problem):
        self.successes = [0] * problem.arms
        self.trials = [0] * problem.arms

    def choose(self, t):
        samples = [sample_beta(s + 1, n - s + 1) for s, n in zip(self.successes, self.trials)]
        return samples.index(max(samples))

    def learn(self, arm, reward):
        self.trials[arm] += 1
        self.successes[arm] += int(reward)
