from collections import Counter


class Policy:
    def __init__(self, problem):
        self.problem = problem
        self.outcomes = Counter()

    def choose(self, t):
        draws = {}
        for arm in reversed(range(self.problem.arms)):
            draws[arm] = self.problem.random.beta(1 + self.outcomes[arm, True], 1 + self.outcomes[arm, False])
        return max(draws, key=draws.get)

    def learn(self, arm, reward):
        self.outcomes[arm, reward > 0.5] += 1
