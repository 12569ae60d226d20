import math
from typing import Self, Sequence


class Vector(tuple):
    def __matmul__(self, other: Sequence[float]) -> float:
        return math.fsum(x * y for x, y in zip(self, other))

    def add_scaled(self, scale: float, other: Sequence[float]) -> Self:
        return Vector(x + scale * y for x, y in zip(self, other))


def solve_lower(lower: list[list[float]], right: Sequence[float]) -> Vector:
    solution: list[float] = []
    for row, value in zip(lower, right):
        solution.append((value - Vector(solution) @ row) / row[-1])
    return Vector(solution)


def factorise(matrix: list[Vector]) -> list[list[float]]:
    lower: list[list[float]] = []
    for i, row in enumerate(matrix):
        start = solve_lower(lower, row)
        lower.append([*start, math.sqrt(row[i] - start @ start)])
    return lower


class Policy:
    def __init__(self, problem) -> None:
        coordinates = range(len(problem.actions[0]))
        self.sigma = problem.variance**0.5
        self.gram = [Vector(float(i == j) for j in coordinates) for i in coordinates]
        self.target = Vector(0.0 for _ in coordinates)

    def choose(self, t: int, actions: list[list[float]]) -> int:
        lower = factorise(self.gram)
        log_det = 2 * sum(math.log(row[-1]) for row in lower)
        rho = 1 + self.sigma * math.sqrt(log_det + math.log(100))
        target = solve_lower(lower, self.target)
        whitened = (solve_lower(lower, action) for action in actions)
        return max((w @ target + rho * math.hypot(*w), arm) for arm, w in enumerate(whitened))[1]

    def learn(self, arm: int, reward: float, action: list[float]) -> None:
        self.gram = [row.add_scaled(x, action) for row, x in zip(self.gram, action)]
        self.target = self.target.add_scaled(reward, action)
