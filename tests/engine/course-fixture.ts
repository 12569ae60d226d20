// Fixture: the files of a course directory.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory } from "../temp-directory.ts";

export const week1 = `---
title: Coins & <b>luck</b>
topic: Week one
order: 1
question: Which coin?
---

Each [[pull]] adds to the [[regret]], which grows like
$C \\ln n$. <img src="https://example.org/x.png"> See [later](week-10.md).

![A coin](images/a%20coin.svg)

\`\`\`experiment
{
  "experiment": {
    "title": "Two coins",
    "environment": { "kind": "bernoulli", "means": [0.7, 0.4] },
    "policies": [{ "kind": "thompson" }, { "kind": "uniform", "label": "Uniform" }],
    "horizon": 200,
    "runs": 200
  },
  "caption": "Learning *pays*.",
  "claims": [
    { "lower": "Thompson sampling", "higher": "Uniform", "factor": 2 }
  ]
}
\`\`\`
`;

const experiment = {
  environment: { kind: "bernoulli", means: [0.8, 0.4] },
  policies: [{ kind: "uniform", label: "Uniform" }],
  horizon: 50,
  runs: 20,
};
const checks = [
  { name: "Beats chance", experiment, claims: [{ lower: "Submission", higher: "Uniform" }] },
];

export const courseFiles = {
  "course.md": '---\ntitle: Bandits & "more"\nassignments: [homework.json]\n---\nSpring term.\n',
  "glossary.md": "- pull: One play of an arm.\r\n- spare: Unused.\r\n",
  "week-2.md": week1,
  "week-10.md": "# Last\n\nThe end.\n",
  "week-3.md": "# Middle\n\n<!-- Secret\nanswer -->\n",
  "_draft.md": "# Secret\n",
  "notes.json": '{ "Secret": 1 }',
  "homework.json": JSON.stringify({ title: "First homework", checks }, null, 2),
  "images/a coin.svg":
    '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><circle cx="20" cy="20" r="18"/></svg>',
};

export function writeCourse(fileOverrides = {}) {
  const courseDirectory = createTempDirectory();
  mkdirSync(join(courseDirectory, "images"));
  for (const [fileName, text] of Object.entries({ ...courseFiles, ...fileOverrides }))
    writeFileSync(join(courseDirectory, fileName), text);
  return courseDirectory;
}
