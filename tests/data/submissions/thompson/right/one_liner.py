from random import betavariate


class Policy:
    def __init__(self, problem):
        self.ab = [[1, 1] for _ in range(problem.arms)]

    def choose(self, t):
        return max(range(len(self.ab)), key=lambda i: betavariate(*self.ab[i]))

    def learn(self, arm, reward):
        self.ab[arm][not reward] += 1
