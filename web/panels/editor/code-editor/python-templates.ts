// The Python version of each template in templates.ts. Each parameter has a default, so that a
// saved file runs standalone.
const argmaxSource = `

def argmax(values):
    """The index of the first maximum."""
    return values.index(max(values))
`;

const ridgeSource = `

def dot(x, y):
    return sum([a * b for a, b in zip(x, y)])


class Ridge:
    """Stores the inverse of I + sum of x x'."""

    def __init__(self, dimension):
        self.b = [0.0] * dimension
        self.inverse = [
            [float(i == j) for j in range(dimension)]
            for i in range(dimension)]

    def compute_ucb(self, x, c):
        u = [dot(row, x) for row in self.inverse]
        width = math.sqrt(dot(u, x))
        return dot(u, self.b) + c * width

    def add_sample(self, x, reward):
        u = [dot(row, x) for row in self.inverse]
        scale = 1 + dot(u, x)
        for i, row in enumerate(self.inverse):
            self.b[i] += reward * x[i]
            for j in range(len(row)):
                row[j] -= u[i] * u[j] / scale
`;

export const ucb1 = `import math


class Policy:
    def __init__(self, problem):
        self.c = problem.parameters.get("c", 2)
        self.pulls = [0] * problem.arms
        self.sums = [0] * problem.arms

    def choose(self, t):
        if t <= len(self.pulls):
            return t - 1
        budget = self.c * math.log(t)
        self.scores = [
            s / n + math.sqrt(budget / n)
            for s, n in zip(self.sums, self.pulls)]
        return self.scores.index(max(self.scores))

    def learn(self, arm, reward):
        self.pulls[arm] += 1
        self.sums[arm] += reward

    # Each arm's state, for the Watch view.
    def inspect(self):
        if not hasattr(self, "scores"):
            return [s / n if n else None for s, n
                    in zip(self.sums, self.pulls)]
        return [
            {"low": 2 * s / n - i, "estimate": s / n,
             "high": i, "score": i}
            for s, n, i in
            zip(self.sums, self.pulls, self.scores)]
`;

export const thompson = `import random


class Policy:
    def __init__(self, problem):
        self.alpha = [1] * problem.arms
        self.beta = [1] * problem.arms

    def choose(self, t):
        self.samples = [
            random.betavariate(a, b)
            for a, b in zip(self.alpha, self.beta)]
        return argmax(self.samples)

    def learn(self, arm, reward):
        if random.random() < reward:
            self.alpha[arm] += 1
        else:
            self.beta[arm] += 1

    def inspect(self):
        return [
            {"alpha": a, "beta": b, "score": x}
            for a, b, x in
            zip(self.alpha, self.beta, self.samples)]
${argmaxSource}`;

export const epsilonGreedy = `import random


class Policy:
    def __init__(self, problem):
        parameters = problem.parameters
        self.epsilon = parameters.get("epsilon", 0.1)
        self.arms = problem.arms
        self.pulls = [0] * self.arms
        self.means = [0] * self.arms

    def choose(self, t):
        if t <= self.arms:
            return t - 1
        if random.random() < self.epsilon:
            return random.randrange(self.arms)
        return argmax(self.means)

    def learn(self, arm, reward):
        self.pulls[arm] += 1
        error = reward - self.means[arm]
        self.means[arm] += error / self.pulls[arm]
${argmaxSource}`;

export const exp3 = `import math
import random


class Policy:
    def __init__(self, problem):
        k, n = problem.arms, problem.horizon
        self.eta = math.sqrt(2 * math.log(k) / (k * n))
        self.losses = [0] * k

    def choose(self, t):
        min_loss = min(self.losses)
        weights = [
            math.exp(self.eta * (min_loss - loss))
            for loss in self.losses]
        total = sum(weights)
        self.probabilities = [w / total for w in weights]
        arms = range(len(weights))
        return random.choices(arms, self.probabilities)[0]

    def learn(self, arm, reward):
        probability = self.probabilities[arm]
        self.losses[arm] += (1 - reward) / probability

    def inspect(self):
        return [{"probability": p}
                for p in self.probabilities]
`;

export const linUcb = `import math


class Policy:
    def __init__(self, problem):
        self.c = problem.parameters.get("c", 1)
        self.model = Ridge(problem.dimension)

    def choose(self, t, actions):
        return argmax([
            self.model.compute_ucb(x, self.c)
            for x in actions])

    def learn(self, arm, reward, action):
        self.model.add_sample(action, reward)
${argmaxSource}${ridgeSource}`;

export const disjointLinUcb = `import math


class Policy:
    def __init__(self, problem):
        self.c = problem.parameters.get("c", 1)
        self.models = [
            Ridge(problem.dimension)
            for _ in range(problem.arms)]

    def choose(self, t, context):
        return argmax([
            model.compute_ucb(context, self.c)
            for model in self.models])

    def learn(self, arm, reward, context):
        self.models[arm].add_sample(context, reward)
${argmaxSource}${ridgeSource}`;

export const combUcb = `import math


class Policy:
    def __init__(self, problem):
        self.c = problem.parameters.get("c", 1.5)
        self.oracle = problem.oracle
        self.pulls = [0] * problem.arms
        self.sums = [0] * problem.arms

    def choose(self, t):
        if 0 in self.pulls:
            return self.oracle([
                0 if n else -1 for n in self.pulls])
        budget = self.c * math.log(t)
        return self.oracle([
            s / n - math.sqrt(budget / n)
            for s, n in zip(self.sums, self.pulls)])

    def learn(self, action, losses):
        for i, loss in zip(action, losses):
            self.pulls[i] += 1
            self.sums[i] += loss
`;

export const psrl = `import random


class Policy:
    def __init__(self, problem):
        self.problem = problem
        S, A = problem.states, problem.actions
        self.counts = [[[1 / S] * S for _ in range(A)]
                       for _ in range(S)]
        self.sums = [[0] * A for _ in range(S)]

    def sample_reward(self, s, a):
        if hasattr(self.problem, "rewards"):
            return self.problem.rewards[s][a]
        # Sample the posterior; the prior is N(0, 1).
        noise = self.problem.variance or 0.01
        total = noise + round(sum(self.counts[s][a]) - 1)
        return random.gauss(self.sums[s][a] / total,
                            (noise / total) ** 0.5)

    def update_plan(self):
        model = [[(self.sample_reward(s, a),
                   sample_dirichlet(row))
                  for a, row in enumerate(rows)]
                 for s, rows in enumerate(self.counts)]
        values = [0] * len(model)
        self.plan = []
        for _ in range(self.problem.length):
            q = [[r + dot(p, values) for r, p in pairs]
                 for pairs in model]
            values = [max(row) for row in q]
            self.plan.insert(0, [argmax(row) for row in q])

    def choose(self, t, state, step):
        if step == 0:
            self.update_plan()
        return self.plan[step][state]

    def learn(self, action, reward, state, next_state):
        self.counts[state][action][next_state] += 1
        self.sums[state][action] += reward


def sample_dirichlet(counts):
    gammas = [random.gammavariate(c, 1) for c in counts]
    total = sum(gammas)
    return [x / total for x in gammas]


def dot(x, y):
    return sum([a * b for a, b in zip(x, y)])
${argmaxSource}`;
