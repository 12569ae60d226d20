// Helpers that create custom-code policies for tests.
import { getTemplateCode, templates } from "../../web/panels/editor/code-editor/templates.ts";

export function createTemplatePolicy(namePrefix, language = "javascript") {
  const template = templates.find((candidate) => candidate.name.startsWith(namePrefix));
  const { parameters } = template;
  return {
    kind: "custom",
    language,
    code: getTemplateCode(template, language),
    ...(parameters && { parameters }),
  };
}

/** Returns a JavaScript policy whose choose() has `body` on line 3. `top` is line 1. */
export function createJavaScriptPolicy(body, { top = "", learn = "", more = "" } = {}) {
  const code = `${top}
function create(problem) { const { arms, random } = problem; return {
  choose(t, offer) { ${body} },
  learn(arm, reward, features) { ${learn} },
  ${more}
}; }`;
  return { kind: "custom", code };
}

/** Returns a Python policy whose choose() runs `body`, from line 6, and then plays arm 0. */
export function createPythonPolicy(body, { top = "", learn = "pass", more = "" } = {}) {
  const code = `${top}
class Policy:
    def __init__(self, problem):
        self.problem = problem
    def choose(self, t):
        ${body.replaceAll("\n", "\n        ")}
        return 0
    def learn(self, arm, reward):
        ${learn}
    ${more}
`;
  return { kind: "custom", language: "python", code };
}

export function createThreeArmExperiment(policies, settings = {}) {
  const environment = { kind: "bernoulli", means: [0.5, 0.4, 0.2] };
  return { environment, policies, horizon: 40, runs: 20, ...settings };
}
