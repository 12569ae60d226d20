import random


class Policy:
    def __init__(self, problem):
        self.k = problem.arms
        self.eps = problem.parameters["epsilon"]
        self.Q = [0.0] * self.k
        self.N = [0] * self.k

    def choose(self, t):
        # try everything once first
        for a in range(self.k):
            if self.N[a] == 0:
                return a
        if random.uniform(0, 1) < self.eps:
            return random.randint(0, self.k - 1)
        return self.Q.index(max(self.Q))

    def learn(self, arm, reward):
        self.N[arm] += 1
        self.Q[arm] += (reward - self.Q[arm]) / self.N[arm]
