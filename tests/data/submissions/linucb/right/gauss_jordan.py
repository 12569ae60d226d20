import copy
import itertools
import math


def invert_matrix(matrix):
    """Returns the inverse and the determinant of a positive definite matrix."""
    size = len(matrix)
    rows = copy.deepcopy(matrix)
    for i, row in enumerate(rows):
        row.extend(1 if i == j else 0 for j in range(size))
    pivots = []
    for i in range(size):
        pivots.append(rows[i][i])
        rows[i] = [x / pivots[-1] for x in rows[i]]
        for j in set(range(size)) - {i}:
            rows[j] = [x - rows[j][i] * y for x, y in zip(rows[j], rows[i])]
    return [row[size:] for row in rows], math.prod(pivots)


class Policy:
    def __init__(self, problem):
        self.variance = problem.variance
        self.pairs = list(itertools.product(range(problem.dimension), repeat=2))
        self.b = [0] * problem.dimension
        self.V = [[int(i == j) for j in range(problem.dimension)] for i in range(problem.dimension)]

    def choose(self, t, actions):
        self.actions = actions
        inverse, determinant = invert_matrix(self.V)
        radius = 1 + math.sqrt(self.variance * math.log(determinant / 0.1**2))

        def compute_form(x, y):
            return sum(x[i] * inverse[i][j] * y[j] for i, j in self.pairs)

        return actions.index(max(actions, key=lambda a: compute_form(a, self.b) + radius * compute_form(a, a) ** 0.5))

    def learn(self, arm, reward):
        a = self.actions[arm]
        for i, j in self.pairs:
            self.V[i][j] += a[i] * a[j]
        for i, x in enumerate(a):
            self.b[i] += reward * x
