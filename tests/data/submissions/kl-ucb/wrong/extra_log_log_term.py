# Mistake: the budget is ln t + 3 ln ln t, from the paper, where the exercise has ln t.
import math


def compute_divergence(p, q):
    q = min(q, 1 - 1e-12)
    result = p * math.log(p / q) if p > 0 else 0
    return result + ((1 - p) * math.log((1 - p) / (1 - q)) if p < 1 else 0)


class Policy:
    def __init__(self, problem):
        self.pulls = [0] * problem.arms
        self.totals = [0] * problem.arms

    def compute_index(self, arm, budget):
        mean = self.totals[arm] / self.pulls[arm]
        index, step = mean, (1 - mean) / 2
        while step > 1e-6:
            if self.pulls[arm] * compute_divergence(mean, index + step) <= budget:
                index += step
            step /= 2
        return index

    def choose(self, t):
        if 0 in self.pulls:
            return self.pulls.index(0)
        budget = math.log(t) + 3 * math.log(math.log(t))
        return max(range(len(self.pulls)), key=lambda arm: self.compute_index(arm, budget))

    def learn(self, arm, reward):
        self.pulls[arm] += 1
        self.totals[arm] += reward
