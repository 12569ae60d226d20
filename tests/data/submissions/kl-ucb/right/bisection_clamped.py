import math


def compute_kl(p, q, eps=1e-12):
    p = min(max(p, eps), 1 - eps)
    q = min(max(q, eps), 1 - eps)
    return p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))


class Policy:
    def __init__(self, problem):
        self.counts = [0] * problem.arms
        self.sums = [0.0] * problem.arms

    def compute_index(self, arm, t):
        mean = self.sums[arm] / self.counts[arm]
        low, high = mean, 1.0
        for _ in range(15):
            middle = (low + high) / 2
            if self.counts[arm] * compute_kl(mean, middle) > math.log(t):
                high = middle
            else:
                low = middle
        return (low + high) / 2

    def choose(self, t):
        if t <= len(self.counts):
            return t - 1
        return max(range(len(self.counts)), key=lambda arm: self.compute_index(arm, t))

    def learn(self, arm, reward):
        self.counts[arm] += 1
        self.sums[arm] += reward
