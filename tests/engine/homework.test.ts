import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { readText } from "../../web/build/files.ts";
import { readAssignment, validateAssignment } from "../../web/engine/homework/assignment.ts";
import { evaluateClaims } from "../../web/engine/homework/claim-evaluation.ts";
import { readClaims } from "../../web/engine/homework/claims.ts";
import { gradeSubmission } from "../../web/engine/homework/grade.ts";
import { DocumentError } from "../../web/engine/util/errors.ts";
import { createJavaScriptPolicy, createThreeArmExperiment } from "./custom-code.ts";
import { getFigures, lessons } from "./lessons.ts";
import { solutions } from "./solutions.ts";
import { engine, getFinalEstimate, runExperiment } from "./support.ts";

const evaluateClaimList = async (experiment, ...claims) =>
  (await evaluateClaims(engine, engine.check(experiment), readClaims(claims))).map(
    (result) => result.holds,
  );
const parseAssignment = (input) =>
  validateAssignment(readAssignment(input), (experiment) => engine.check(experiment));

const createCheck = (name, points, claims) => ({
  name,
  points,
  experiment: createThreeArmExperiment([{ kind: "uniform", label: "Uniform" }, { kind: "ucb1" }], {
    horizon: 60,
    runs: 50,
  }),
  claims,
});
const assignment = {
  format: 1,
  checks: [
    createCheck("=Beats", 0.1, [{ lower: "Submission", higher: "Uniform" }]),
    createCheck("Same", 0.2, [{ sameAs: "UCB1" }]),
  ],
};

for (const lesson of lessons) {
  for (const { assignment } of getFigures(lesson).filter((figure) => figure.assignment)) {
    test(`${lesson.slug}: a correct solution passes every check, and a slightly wrong one fails`, async () => {
      const [code, mistake] = solutions[lesson.slug];
      const passesCheck = async (check, code) => {
        const gradingResult = await gradeSubmission(engine, check, { language: "python", code });
        assert.equal(gradingResult.error, undefined);
        return gradingResult.passes;
      };
      for (const check of assignment.checks) assert.ok(await passesCheck(check, code), check.name);
      assert.equal(await passesCheck(assignment.checks[1], code.replace(...mistake)), false);
    });
  }
}

test("a shipped exercise requires beating another policy only where the margin exceeds 9 standard errors", async () => {
  for (const { assignment } of lessons.flatMap(getFigures).filter((figure) => figure.assignment)) {
    const [{ experiment, claims }, secondCheck] = assignment.checks;
    const { policies } = await runExperiment({
      ...experiment,
      policies: [{ ...secondCheck.experiment.policies[0], label: "Own" }, ...experiment.policies],
    });
    const [solutionRegret, baselineRegret] = policies.map((policy) => getFinalEstimate(policy));
    const [{ factor }] = claims;
    // The claim requires three standard errors; six more are a margin for sampling noise.
    const zScore =
      (baselineRegret.mean - factor * solutionRegret.mean) /
      Math.hypot(factor * solutionRegret.stderr, baselineRegret.stderr);
    assert.ok(zScore > 9, `${assignment.title}: ${zScore}`);
  }
});

test("an atMost claim is compared with the exact regret", async () => {
  const experiment = createThreeArmExperiment([
    { ...createJavaScriptPolicy("return 2;"), label: "Worst" },
  ]);
  const atMostClaims = [12.001, 11.999].map((atMost) => ({ policy: "Worst", atMost }));
  assert.deepEqual(await evaluateClaimList(experiment, ...atMostClaims), [true, false]);
});

test("sameAs accepts the same distribution with other random numbers on every seed, and rejects a changed rate", async () => {
  // At this temperature softmax plays uniformly, but consumes random numbers differently.
  const policies = [
    { kind: "uniform", label: "A" },
    { kind: "softmax", temperature: 1e6, label: "B" },
    { kind: "epsilon-greedy", epsilon: 0.7, label: "C" },
  ];
  for (let seed = 1; seed <= 20; seed++) {
    const experiment = createThreeArmExperiment(policies, { horizon: 200, runs: 100, seed });
    const claims = ["B", "C"].map((policyLabel) => ({
      policy: policyLabel,
      sameAs: "A",
      tolerance: 0,
    }));
    assert.deepEqual(await evaluateClaimList(experiment, ...claims), [true, false]);
  }
});

test("sameAs accepts other tie-breaking, even where ties change regret substantially", async () => {
  const environment = { kind: "bernoulli", means: [0.3, 0.05] };
  const builtInPolicy = { kind: "epsilon-greedy", epsilon: 0.1, label: "Built-in" };
  const policies = [builtInPolicy, { ...builtInPolicy, ties: "first", label: "Submission" }];
  const experiment = { environment, policies, horizon: 100, runs: 3000 };
  assert.deepEqual(
    await evaluateClaimList(
      experiment,
      { sameAs: "Built-in" },
      { lower: "Submission", higher: "Built-in" },
    ),
    [true, true],
  );
});

test("an error in an assignment names its field", () => {
  const [firstCheck] = assignment.checks;
  const withChange = (overrides) => ({ checks: [{ ...firstCheck, ...overrides }] });
  for (const [input, expectedMessage] of [
    ["{", /not valid JSON/],
    [{ checks: [] }, /^checks must be a list of 1 to 64/],
    [{ checks: [firstCheck, firstCheck] }, /^checks\[1\].name "=Beats" already names/],
    [withChange({ point: 1 }), /^checks\[0\].point is unknown/],
    [withChange({ points: -1 }), /^checks\[0\].points must be a number from 0/],
    [withChange({ parameters: { c: "x" } }), /^checks\[0\].parameters.c must be a number/],
    [
      withChange({ claims: [{ sameAs: "UCB" }] }),
      /claims\[0\].sameAs must be one of "Uniform", "UCB1"/,
    ],
    [withChange({ claims: [{ lower: "UCB1", higher: "Uniform" }] }), /must say something about/],
    [withChange({ claims: [{ sameAs: "UCB1", decisions: 0 }] }), /decisions must be true or false/],
    [withChange({ claims: [{ sameAs: "Submission" }] }), /with itself/],
    [
      withChange({ experiment: { ...firstCheck.experiment, runs: 0 } }),
      /^checks\[0\].experiment.runs /,
    ],
    [
      withChange({
        experiment: { ...firstCheck.experiment, runs: 9 },
        claims: [{ sameAs: "UCB1" }],
      }),
      /at least 50 runs/,
    ],
  ])
    assert.throws(() => parseAssignment(input), { message: expectedMessage });
  parseAssignment(/```json\n(.*?)```/s.exec(readText("docs/homework.md"))[1]);
});

test("any value in any field of an assignment is accepted, or rejected with the field's path", () => {
  const paths = [
    "format",
    "title",
    "starter",
    "checks",
    "checks.0",
    "checks.0.name",
    "checks.0.experiment",
    "checks.0.experiment.policies",
    "checks.0.parameters",
    "checks.0.claims",
    "checks.0.claims.0",
    "checks.1.claims.0.sameAs",
  ];
  const property = fc.property(
    fc.constantFrom(...paths),
    fc.jsonValue({ maxDepth: 2 }),
    (path, value) => {
      const input = structuredClone(assignment);
      const keys = path.split(".");
      const lastKey = keys.pop();
      keys.reduce((parent, key) => parent[key], input)[lastKey] = value;
      try {
        parseAssignment(input);
      } catch (error) {
        assert.ok(error instanceof DocumentError && error.path, String(error));
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
