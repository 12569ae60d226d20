import math
from operator import mul


def dot(x, y):
    return sum(map(mul, x, y))


class Policy:
    def __init__(self, problem):
        d = problem.dimension
        self.sigma = math.sqrt(problem.variance)
        self.V_inv = [[float(i == j) for j in range(d)] for i in range(d)]
        self.b = [0.0] * d
        self.log_det = 0.0

    def multiply_inverse(self, x):
        return [dot(row, x) for row in self.V_inv]

    def choose(self, t, actions):
        theta = self.multiply_inverse(self.b)
        rho = 1 + self.sigma * math.sqrt(self.log_det + 2 * math.log(10))
        scores = [dot(a, theta) + rho * math.sqrt(dot(a, self.multiply_inverse(a))) for a in actions]
        return scores.index(max(scores))

    def learn(self, arm, reward, action):
        u = self.multiply_inverse(action)
        k = 1 + dot(action, u)
        self.V_inv = [[v - u[i] * u[j] / k for j, v in enumerate(row)] for i, row in enumerate(self.V_inv)]
        self.log_det += math.log(k)
        self.b = [b + reward * a for b, a in zip(self.b, action)]
