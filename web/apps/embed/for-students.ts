// Removes the reader's plays and code from an embed, so that it reveals no answers.

import { isCustomPolicy } from "../../engine/experiment/groups.ts";
import type { FullExperiment } from "../../engine/experiment/types.ts";
import type { FigureOptions } from "../../engine/link/options.ts";
import { asRecord } from "../../engine/util/json-access.ts";

type Policy = FullExperiment["policies"][number];

/** Removes the recorded plays, so that a game starts from its first round. */
export function removePlays(experiment: FullExperiment, { charts }: FigureOptions): FullExperiment {
  const [firstPolicy, ...otherPolicies] = experiment.policies;
  if (!charts.includes("play") || !firstPolicy || !("plays" in firstPolicy)) return experiment;
  const { plays: _, ...resetPolicy } = firstPolicy;
  return { ...experiment, policies: [resetPolicy as Policy, ...otherPolicies] };
}

/**
 * Replaces the reader's custom code with the lesson's code. Returns `experiment` itself if no code
 * was edited.
 */
export function restoreLessonCode(
  experiment: FullExperiment,
  lesson: { policies: { kind: string }[] },
) {
  const getCode = (policy: object): unknown => asRecord(policy).code;
  const lessonPolicies = lesson.policies.filter(isCustomPolicy);
  const customPolicies = experiment.policies.filter(isCustomPolicy);
  const isEdited = (policy: Policy) =>
    isCustomPolicy(policy) &&
    !lessonPolicies.some((lessonPolicy) => getCode(lessonPolicy) === getCode(policy));
  if (lessonPolicies.length === 0 || !customPolicies.some(isEdited)) return experiment;
  const policies = experiment.policies.map((policy) =>
    isEdited(policy)
      ? {
          ...(lessonPolicies[customPolicies.indexOf(policy)] ?? lessonPolicies[0]),
          label: policy.label,
        }
      : policy,
  );
  return { ...experiment, policies } as FullExperiment;
}
