import * as python from "./python-templates.ts";
import { randomCosts, randomPlay } from "./starters.ts";

export interface Template {
  name: string;
  /** The families that offer this template. The default is every family with arms. */
  families?: string[];
  parameters?: Record<string, number>;
  /** The JavaScript source. */
  code: string;
  python: string;
}

const familiesWithArms = ["finite", "structured", "linear", "logistic", "spectral", "contextual"];

const argmaxSource = `
// The first of the highest.
function argmax(xs) {
  let best = 0;
  for (let i = 1; i < xs.length; i++)
    if (xs[i] > xs[best]) best = i;
  return best;
}
`;

// Ridge regression, with the inverse updated by Sherman and Morrison's formula.
const ridgeSource = `
function dot(x, y) {
  let sum = 0;
  for (let i = 0; i < x.length; i++)
    sum += x[i] * y[i];
  return sum;
}

// Ridge regression. It keeps the
// inverse of V = I + sum of x x'.
function ridge(d) {
  const b = Array(d).fill(0);
  const inverse = b.map((_, i) =>
    b.map((_, j) => (i === j ? 1 : 0)));
  const solve = (x) =>
    inverse.map((row) => dot(row, x));
  return {
    bound(x, c) {
      const u = solve(x);
      return dot(u, b) +
        c * Math.sqrt(dot(u, x));
    },
    add(x, reward) {
      const u = solve(x);
      const k = 1 + dot(u, x);
      for (let i = 0; i < d; i++) {
        b[i] += reward * x[i];
        for (let j = 0; j < d; j++)
          inverse[i][j] -= u[i] * u[j] / k;
      }
    },
  };
}
`;

export const templates: Template[] = [
  {
    name: "Random play",
    families: [...familiesWithArms, "mdp"],
    python: randomPlay.python,
    code: randomPlay.javascript,
  },
  {
    name: "Random costs",
    families: ["semibandit"],
    python: randomCosts.python,
    code: randomCosts.javascript,
  },
  {
    name: "UCB1",
    python: python.ucb1,
    parameters: { c: 2 },
    code: `function create({ arms, parameters }) {
  const pulls = Array(arms).fill(0);
  const sums = Array(arms).fill(0);
  let budget = 0;
  const mean = (a) => sums[a] / pulls[a];
  const bonus = (a) =>
    Math.sqrt(budget / pulls[a]);
  return {
    choose(t) {
      if (t <= arms) return t - 1;
      budget = parameters.c * Math.log(t);
      let best = 0;
      let highest = -Infinity;
      for (let a = 0; a < arms; a++) {
        const index = mean(a) + bonus(a);
        if (index > highest) {
          best = a;
          highest = index;
        }
      }
      return best;
    },
    learn(arm, reward) {
      pulls[arm] += 1;
      sums[arm] += reward;
    },
    // For the watch view.
    inspect: () => pulls.map((_, a) => ({
      low: mean(a) - bonus(a),
      estimate: mean(a),
      high: mean(a) + bonus(a),
      score: mean(a) + bonus(a),
    })),
  };
}
`,
  },
  {
    name: "Thompson, rewards in [0, 1]",
    python: python.thompson,
    code: `function create({ arms, random }) {
  const alpha = Array(arms).fill(1);
  const beta = Array(arms).fill(1);
  let draws;
  return {
    choose(t) {
      draws = alpha.map((_, a) =>
        random.beta(alpha[a], beta[a]));
      return argmax(draws);
    },
    learn(arm, reward) {
      const won = random.uniform() < reward;
      (won ? alpha : beta)[arm] += 1;
    },
    inspect: () => draws.map((score, a) =>
      ({ alpha: alpha[a], beta: beta[a], score })),
  };
}
${argmaxSource}`,
  },
  {
    name: "ε-greedy",
    python: python.epsilonGreedy,
    parameters: { epsilon: 0.1 },
    code: `function create({ arms, random, parameters }) {
  const pulls = Array(arms).fill(0);
  const means = Array(arms).fill(0);
  return {
    choose(t) {
      if (t <= arms) return t - 1;
      if (random.uniform() < parameters.epsilon)
        return Math.floor(arms * random.uniform());
      return argmax(means);
    },
    learn(arm, reward) {
      pulls[arm] += 1;
      means[arm] +=
        (reward - means[arm]) / pulls[arm];
    },
  };
}
${argmaxSource}`,
  },
  {
    name: "Exp3",
    python: python.exp3,
    families: ["finite"],
    code: `function create({ arms, horizon, random }) {
  const rate = Math.sqrt(
    2 * Math.log(arms) / (arms * horizon));
  const losses = Array(arms).fill(0);
  let p;
  return {
    choose(t) {
      const least = losses.reduce(
        (x, y) => Math.min(x, y));
      const weights = losses.map((loss) =>
        Math.exp(rate * (least - loss)));
      const sum = weights.reduce((x, y) => x + y);
      p = weights.map((weight) => weight / sum);
      let left = random.uniform();
      let arm = 0;
      while (arm < arms - 1 && left > p[arm])
        left -= p[arm++];
      return arm;
    },
    learn(arm, reward) {
      losses[arm] += (1 - reward) / p[arm];
    },
    inspect: () =>
      p.map((probability) => ({ probability })),
  };
}
`,
  },
  {
    name: "LinUCB",
    python: python.linUcb,
    families: ["linear", "logistic", "spectral"],
    parameters: { c: 1 },
    code: `function create({ dimension, parameters }) {
  const model = ridge(dimension);
  return {
    choose(t, actions) {
      return argmax(actions.map((x) =>
        model.bound(x, parameters.c)));
    },
    learn(arm, reward, action) {
      model.add(action, reward);
    },
  };
}
${argmaxSource}${ridgeSource}`,
  },
  {
    name: "Disjoint LinUCB",
    python: python.disjointLinUcb,
    families: ["contextual"],
    parameters: { c: 1 },
    code: `function create({ arms, dimension, parameters }) {
  const models = Array.from(
    { length: arms }, () => ridge(dimension));
  return {
    choose(t, context) {
      return argmax(models.map((model) =>
        model.bound(context, parameters.c)));
    },
    learn(arm, reward, context) {
      models[arm].add(context, reward);
    },
  };
}
${argmaxSource}${ridgeSource}`,
  },
  {
    name: "CombUCB",
    python: python.combUcb,
    families: ["semibandit"],
    parameters: { c: 1.5 },
    code: `function create({ arms, oracle, parameters }) {
  const plays = Array(arms).fill(0);
  const sums = Array(arms).fill(0);
  return {
    choose(t) {
      if (plays.includes(0))
        return oracle(plays.map((n) => n ? 0 : -1));
      const budget = parameters.c * Math.log(t);
      return oracle(plays.map((n, i) =>
        sums[i] / n - Math.sqrt(budget / n)));
    },
    learn(action, losses) {
      action.forEach((i, place) => {
        plays[i] += 1;
        sums[i] += losses[place];
      });
    },
  };
}
`,
  },
  {
    name: "PSRL",
    python: python.psrl,
    families: ["mdp"],
    code: `function create(problem) {
  const { states, actions, random } = problem;
  const table = (cell) => Array.from(
    { length: states }, () => Array.from(
      { length: actions }, cell));
  const counts = table(() =>
    Array(states).fill(1 / states));
  const sums = table(() => 0);
  let best;

  function reward(s, a) {
    if (problem.rewards) return problem.rewards[s][a];
    // Learn it, from the prior N(0, 1).
    const noise = problem.variance || 0.01;
    const total =
      noise + Math.round(sum(counts[s][a]) - 1);
    return sums[s][a] / total +
      Math.sqrt(noise / total) * random.normal();
  }

  function dirichlet(row) {
    const draws = row.map((c) => random.gamma(c));
    const total = sum(draws);
    return draws.map((x) => x / total);
  }

  function plan() {
    const model = counts.map((rows, s) => rows.map(
      (row, a) => [reward(s, a), dirichlet(row)]));
    let values = Array(states).fill(0);
    best = [];
    while (best.length < problem.length) {
      const q = model.map((pairs) => pairs.map(([r, p]) =>
        r + sum(p.map((x, s) => x * values[s]))));
      values = q.map((row) => Math.max(...row));
      best.unshift(q.map(argmax));
    }
  }

  return {
    choose(t, state, step) {
      if (step === 0) plan();
      return best[step][state];
    },
    learn(action, reward, state, nextState) {
      counts[state][action][nextState] += 1;
      sums[state][action] += reward;
    },
  };
}

const sum = (xs) => xs.reduce((x, y) => x + y);
${argmaxSource}`,
  },
];

export function getTemplateCode(template: Template, language: string): string {
  return language === "python" ? template.python : template.code;
}

/** The first template is the code of a new policy. */
export function getTemplates(family: string): Template[] {
  return templates.filter(({ families }) => (families ?? familiesWithArms).includes(family));
}
