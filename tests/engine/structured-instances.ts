import { readText } from "../../web/build/files.ts";

/** The entries of lower-bounds.json, each with its environment. */
export const instances = JSON.parse(readText("tests/data/lower-bounds.json")).map((entry) => {
  const { theta: _theta, u: _u, v: _v, ...declaredParameters } = entry.structure.params;
  const structure = { kind: entry.structure.kind, ...declaredParameters };
  return {
    ...entry,
    environment: {
      kind: entry.family,
      means: entry.means,
      variance: entry.variance ?? undefined,
      structure,
    },
  };
});

export function getInstanceEnvironment(name) {
  return instances.find((instance) => instance.name === name).environment;
}

export const plainKlUcb = { kind: "kl-ucb", budget: "plain" };
