# Mistake: it keeps a large list in every round, until memory runs out.
class Policy:
    def __init__(self, problem):
        self.kept = []
    def choose(self, t):
        self.kept.append([0.0] * 100000)
        return 0
    def learn(self, arm, reward):
        pass
