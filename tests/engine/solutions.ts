// Student-style solutions to the shipped exercises, each with a typical mistake.
import { templates } from "../../web/panels/editor/code-editor/templates.ts";

const findTemplate = (namePrefix) =>
  templates.find((template) => template.name.startsWith(namePrefix));

/**
 * Returns Python source for an index policy that pulls each arm once in reverse order, and breaks
 * ties by the highest index.
 */
const createIndexPolicy = (body, preamble = "") => `import math
${preamble}
class Policy:
    def __init__(self, problem):
        self.k = problem.arms
        self.n = [0] * self.k
        self.s = [0] * self.k
    def index(self, mean, n, t):
        ${body}
    def choose(self, t):
        if t <= self.k:
            return self.k - t
        return max((self.index(self.s[a] / self.n[a], self.n[a], t), a) for a in range(self.k))[1]
    def learn(self, arm, reward):
        self.n[arm] += 1
        self.s[arm] += reward
`;

export const ucbSolution = createIndexPolicy("return mean + math.sqrt(2 * math.log(t) / n)");

const klUcbSolution = createIndexPolicy(
  `low, high, budget = mean, 1, math.log(t) / n
        for _ in range(15):
            q = (low + high) / 2
            if kl(mean, q) > budget: high = q
            else: low = q
        return low`,
  `def kl(p, q):
    q = min(q, 1 - 1e-12)
    return (p and p * math.log(p / q)) + ((1 - p) and (1 - p) * math.log((1 - p) / (1 - q)))`,
);

const linUcbSolution = findTemplate("LinUCB")
  .python.replace('self.c = problem.parameters.get("c", 1)', "self.sigma = problem.variance ** 0.5")
  .replace("self.c)", "1 + self.sigma * math.sqrt(self.model.log_det + 2 * math.log(10)))")
  .replace("self.b = ", "self.log_det = 0\n        self.b = ")
  .replace("scale = 1 + dot(u, x)", "$&\n        self.log_det += math.log(scale)");

/** For each lesson slug: a correct Python solution, and a replacement that makes it incorrect. */
export const solutions = {
  "exercise-epsilon-greedy": [
    findTemplate("ε-greedy").python.replace(
      "values.index(max(values))",
      "len(values) - 1 - values[::-1].index(max(values))",
    ),
    [
      "random.randrange(self.arms)",
      "(argmax(self.means) + random.randrange(1, self.arms)) % self.arms",
    ],
  ],
  "exercise-ucb": [ucbSolution, ["math.log(t)", "math.log2(t)"]],
  "exercise-thompson": [
    findTemplate("Thompson").python,
    ["betavariate(a, b)", "betavariate(a, a + b - 1)"],
  ],
  "exercise-kl-ucb": [klUcbSolution, ["math.log(t) / n", "2 * math.log(t) / n"]],
  "exercise-exp3": [findTemplate("Exp3").python, ["(1 - reward)", "-reward"]],
  "exercise-linucb": [linUcbSolution, ["problem.variance ** 0.5", "problem.variance"]],
  "exercise-psrl": [findTemplate("PSRL").python, ["random.gammavariate(c, 1)", "c"]],
};
