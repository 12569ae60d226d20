# Mistake: the width a' V^-1 a has no square root.
import math


def dot(x, y):
    total = 0
    for i in range(len(x)):
        total += x[i] * y[i]
    return total


class Policy:
    def __init__(self, problem):
        self.sigma = math.sqrt(problem.variance)
        self.b = [0] * problem.dimension
        self.inverse = [self.b[:i] + [1] + self.b[i + 1 :] for i in range(problem.dimension)]
        self.log_det = 0

    def choose(self, t, actions):
        rho = 1 + self.sigma * math.sqrt(self.log_det + 2 * math.log(10))
        scores = {}
        for arm, action in enumerate(actions):
            u = [dot(row, action) for row in self.inverse]
            scores[arm] = dot(u, self.b) + rho * dot(u, action)
        return max(scores, key=scores.get)

    def learn(self, arm, reward, action):
        u = [dot(row, action) for row in self.inverse]
        k = 1 + dot(u, action)
        self.log_det += math.log(k)
        for i, row in enumerate(self.inverse):
            row[:] = [entry - u[i] * other / k for entry, other in zip(row, u)]
            self.b[i] += reward * action[i]
