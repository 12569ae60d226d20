import { getStarter } from "../../families/registry.ts";
import { useLab } from "../../state/context.ts";
import type { KindEntry } from "../../state/draft.ts";
import { formatCountWithNoun } from "../../ui/format.ts";

const maxNameCount = 12;

function Names({ names, noun, first }: { names: unknown; noun: string; first: number }) {
  if (!Array.isArray(names)) return null;
  const entries = names.slice(0, maxNameCount).map((name, index) => `${index + first}: ${name}`);
  return (
    <p class="muted names">
      {formatCountWithNoun(names.length, noun)}. {entries.join(", ")}
      {names.length > maxNameCount && ", …"}
    </p>
  );
}

/** Lists imported names beside the numbers that the form's tables use for them. */
export function NameList({ environment }: { environment: KindEntry }) {
  const lab = useLab();
  const { names, actionNames, features: _, ...otherSettings } = environment;
  const [noun, firstNumber = 1] = getStarter(environment.kind).nameLabels ?? [];
  if (!noun || !(names || actionNames)) return null;
  return (
    <>
      <Names names={names} noun={noun} first={firstNumber} />
      <Names names={actionNames} noun="action" first={0} />
      <button type="button" onClick={() => lab.setValue(["environment"], otherSettings)}>
        Remove the names
      </button>
    </>
  );
}
