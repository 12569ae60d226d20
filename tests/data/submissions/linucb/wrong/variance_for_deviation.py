# Mistake: the radius uses the variance in place of the standard deviation.
from math import log, sqrt


class Policy:
    def __init__(self, problem):
        self.d = range(problem.dimension)
        self.sigma = problem.variance
        self.A = [[1 if i == j else 0 for j in self.d] for i in self.d]
        self.b = [0 for _ in self.d]
        self.det = 1

    def compute_form(self, x, y):
        return sum(x[i] * self.A[i][j] * y[j] for i in self.d for j in self.d)

    def choose(self, t, actions):
        rho = 1 + self.sigma * sqrt(log(self.det) + 2 * log(10))
        ucb = [self.compute_form(a, self.b) + rho * sqrt(self.compute_form(a, a)) for a in actions]
        return ucb.index(max(ucb))

    def learn(self, arm, reward, action):
        k = 1 + self.compute_form(action, action)
        u = [sum(self.A[i][j] * action[j] for j in self.d) for i in self.d]
        self.det *= k
        for i in self.d:
            self.b[i] += reward * action[i]
            for j in self.d:
                self.A[i][j] -= u[i] * u[j] / k
