import itertools
import operator
import random
from collections import deque

rng = random.Random(7)


def sample_dirichlet(alphas):
    remaining = 1.0
    for i, alpha in enumerate(alphas[:-1]):
        part = remaining * rng.betavariate(alpha, sum(alphas[i + 1 :]))
        remaining -= part
        yield part
    yield remaining


class Policy:
    def __init__(self, problem):
        self.problem = problem
        self.states, self.actions = range(problem.states), range(problem.actions)
        prior = [1 / problem.states] * problem.states
        self.alphas = {pair: prior.copy() for pair in itertools.product(self.states, self.actions)}
        self.q_tables = deque()

    def plan_episode(self):
        model = {pair: tuple(sample_dirichlet(alphas)) for pair, alphas in self.alphas.items()}
        values = [0.0] * len(self.states)
        for _ in range(self.problem.length):
            q = {
                (s, a): self.problem.rewards[s][a] + sum(map(operator.mul, row, values))
                for (s, a), row in model.items()
            }
            values = [max(q[s, a] for a in self.actions) for s in self.states]
            self.q_tables.appendleft(q)

    def choose(self, t, state, step):
        if not self.q_tables:
            self.plan_episode()
        q = self.q_tables.popleft()
        return max(reversed(self.actions), key=lambda a: q[state, a])

    def learn(self, action, reward, state, next_state):
        self.alphas[state, action][next_state] += 1
