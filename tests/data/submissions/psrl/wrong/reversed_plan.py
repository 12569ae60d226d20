# Mistake: the plan is appended during the backward pass, so step 0 follows the last step's rule.
from random import gammavariate


def normalise_weights(weights):
    total = sum(weights)
    return [weight / total for weight in weights]


class Policy:
    def __init__(self, problem):
        self.rewards, self.length = problem.rewards, problem.length
        self.alpha = [[[1 / problem.states] * problem.states for _ in row] for row in problem.rewards]

    def choose(self, t, state, step):
        if step == 0:
            model = [[normalise_weights([gammavariate(x, 1) for x in row]) for row in rows] for rows in self.alpha]
            value, self.policy = [0] * len(model), []
            for _ in range(self.length):
                q = [
                    [r + sum(p * v for p, v in zip(row, value)) for r, row in zip(rewards, rows)]
                    for rewards, rows in zip(self.rewards, model)
                ]
                value = [max(row) for row in q]
                self.policy.append([row.index(best) for row, best in zip(q, value)])
        return self.policy[step][state]

    def learn(self, action, reward, state, next_state):
        self.alpha[state][action][next_state] += 1
