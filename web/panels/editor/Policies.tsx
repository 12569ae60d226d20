import { useEffect, useRef, useState } from "preact/hooks";
import { Swatch } from "../../charts/figure/Swatch.tsx";
import {
  catalogue,
  filterApplicable,
  getCompatiblePolicies,
} from "../../engine/catalogue/lookup.ts";
import type { EnvironmentKind } from "../../engine/catalogue/types.ts";
import { isCustomPolicy } from "../../engine/experiment/groups.ts";
import { withNewPolicy } from "../../families/edits.ts";
import { Fields } from "../../families/shared/Fields.tsx";
import { Message } from "../../families/shared/Message.tsx";
import { useField } from "../../families/shared/use-field.ts";
import { useLab } from "../../state/context.ts";
import { type DraftPolicy, findPolicyIndex, idKey } from "../../state/draft.ts";
import { findStructuralEditError } from "../../state/edit-validation.ts";
import { getSweepVariables, withoutPolicy, withPolicies } from "../../state/sweep.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { KindButton } from "./KindButton.tsx";
import { listPolicyMenu } from "./menus.ts";
import { PolicyLinks } from "./PolicyLinks.tsx";
import { TextField } from "./TextField.tsx";

const Formulas = lazy(
  async () => (await import("./Formulas.tsx")).Formulas,
  <div class="formulas" />,
);
const CodeForm = lazy(async () => (await import("./CodeForm.tsx")).CodeForm);
const Notation = lazy(async () => (await import("./Formulas.tsx")).Notation);

export function Policies({
  policies,
  environment,
}: {
  policies: DraftPolicy[];
  environment: EnvironmentKind;
}) {
  const lab = useLab();
  const [expandedId, setExpandedId] = useState<string>();
  const [addedId, setAddedId] = useState<string>();
  const kinds = getCompatiblePolicies(environment);
  const isFull = policies.length >= catalogue.limits.policies;

  const validatedExperiment = lab.validated.value;
  const addedCardRef = useRef<HTMLFieldSetElement>(null);
  useEffect(() => void addedCardRef.current?.scrollIntoView({ block: "nearest" }), [addedId]);

  // A swept policy's label may quote a value that the sweep replaces.
  const isSweptPolicy = (policyIndex: number) =>
    validatedExperiment &&
    !lab.error.value &&
    getSweepVariables(validatedExperiment.experiment).some(({ path }) =>
      path.startsWith(`policies[${policyIndex}]`),
    );

  function addPolicy(edit: Parameters<typeof lab.applyStructuralEdit>[0]) {
    lab.applyStructuralEdit(edit);
    const lastId = lab.draft.value?.policies.at(-1)?.[idKey];
    setExpandedId(lastId);
    setAddedId(lastId);
  }

  return (
    <div class="card">
      <div class="card-head">
        <h2>Policies</h2>
        <KindButton
          icon="plus"
          text="Add a policy"
          disabled={isFull}
          title="Choose a policy"
          kinds={listPolicyMenu(environment)}
          getDisabledReason={(kind) =>
            findStructuralEditError(lab, (draft, reconciler) =>
              withNewPolicy(draft, kind, reconciler),
            )
          }
          onChoose={(kind) =>
            addPolicy((draft, reconciler) => withNewPolicy(draft, kind, reconciler))
          }
        />
      </div>
      {policies.map((policy, index) => {
        const kind = kinds.find((entry) => entry.kind === policy.kind);
        const policyName =
          (!lab.error.value &&
            validatedExperiment?.labels[
              findPolicyIndex(validatedExperiment.experiment, policy[idKey])
            ]) ||
          kind?.title ||
          policy.kind;
        const warning = !lab.error.value && lab.validated.value?.diagnostics[index]?.warning;
        const isOpen =
          expandedId === policy[idKey] ||
          (!isCustomPolicy(policy) &&
            Boolean(lab.error.value?.path.startsWith(`policies[${index}].`)));
        return (
          <fieldset
            class="policy"
            key={policy[idKey]}
            ref={policy[idKey] === addedId ? addedCardRef : undefined}
            aria-label={policyName}
            style={{ "--accent": `var(--series-${index % 8})` }}
          >
            <div class="policy-head">
              <Swatch index={index} />
              <TextField
                path={["policies", index, "label"]}
                label={`Label of policy ${index + 1}`}
                placeholder={policyName}
                displayText={isSweptPolicy(index) ? policyName : undefined}
              />
              <IconButton
                icon="tune"
                label={`Tune ${policyName}`}
                expanded={isOpen}
                onClick={() => setExpandedId(isOpen ? undefined : policy[idKey])}
              />
              <IconButton
                icon="copy"
                label={`Duplicate ${policyName}`}
                disabled={isFull}
                onClick={() =>
                  addPolicy((draft) => withPolicies(draft, [...draft.policies, policy]))
                }
              />
              <IconButton
                icon="close"
                label={`Remove ${policyName}`}
                disabled={policies.length === 1}
                onClick={() => lab.editDraft((draft) => withoutPolicy(draft, index))}
              />
            </div>
            <KindMessage index={index} />
            {warning && <p class="notice">{warning}</p>}
            {kind && !isCustomPolicy(kind) && <Formulas kinds={[kind]} environment={environment} />}
            {kind && isOpen && (
              <div class="stack" onFocusIn={() => setExpandedId(policy[idKey])}>
                <p class="muted">
                  <b>{kind.title}.</b> {kind.summary} {kind.source && <cite>{kind.source}.</cite>}
                </p>
                <PolicyLinks kind={kind} />
                {!isCustomPolicy(kind) && (
                  <Fields
                    path={["policies", index]}
                    parameters={filterApplicable(kind.parameters, environment)}
                    withHelp
                  />
                )}
              </div>
            )}
            {kind && isCustomPolicy(kind) && (
              <CodeForm index={index} kind={kind} withHelp={isOpen} />
            )}
          </fieldset>
        );
      })}
      <Notation
        kinds={kinds.filter(
          (kind) => !isCustomPolicy(kind) && policies.some((policy) => policy.kind === kind.kind),
        )}
        environment={environment}
      />
    </div>
  );
}

/** Shows why a policy cannot run on this environment. */
function KindMessage({ index }: { index: number }) {
  return <Message field={useField(["policies", index, "kind"])} />;
}
