import { catalogue } from "../../engine/catalogue/lookup.ts";
import { checkCodeSize, formatFileError, readCode } from "../../engine/homework/submission.ts";
import type { Lab } from "../../state/lab.ts";
import { withPolicies } from "../../state/sweep.ts";

/**
 * Adds a .py or .js file as a policy. A file with the name of an existing custom policy replaces
 * its code.
 */
export async function addPolicyFile(lab: Lab, file: File): Promise<void> {
  const label = file.name.slice(-200);
  let submission: object;
  try {
    checkCodeSize(file.size);
    submission = readCode(file.name, await file.arrayBuffer());
  } catch (error) {
    throw new Error(`${formatFileError("It", error)}.`);
  }
  const policies = lab.draft.value?.policies ?? [];
  const existingPolicy = policies.find(
    (policy) => policy.kind === "custom" && policy.label === label,
  );
  if (!existingPolicy && policies.length >= catalogue.limits.policies)
    throw new Error("The experiment has as many policies as it may.");
  const updatedPolicies = existingPolicy
    ? policies.map((policy) => (policy === existingPolicy ? { ...policy, ...submission } : policy))
    : [...policies, { kind: "custom", label, ...submission }];
  lab.editDraft(
    (draft) => withPolicies(draft, updatedPolicies),
    undefined,
    existingPolicy && `The file replaced the code of ${label}.`,
  );
}
