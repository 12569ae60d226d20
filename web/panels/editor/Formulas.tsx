// The catalogue's typeset formulas. This module and its font load on demand.
import { font, formulas, symbols } from "#generated/formulas.ts";
import { filterApplicable } from "../../engine/catalogue/lookup.ts";
import type { EnvironmentKind, PolicyKind } from "../../engine/catalogue/types.ts";
import { MathMl } from "../../ui/MathMl.tsx";
import { addFont } from "../../ui/styles.ts";

addFont(font);

interface Props {
  kinds: PolicyKind[];
  environment: EnvironmentKind;
}

const getFormulas = ({ kinds, environment }: Props) =>
  kinds.flatMap(({ family, kind }) =>
    filterApplicable(formulas[family]?.[kind] ?? [], environment),
  );

export function Formulas(props: Props) {
  return (
    <div class="formulas">
      {getFormulas(props).map(({ mathml = "" }) => (
        <MathMl key={mathml} markup={mathml} />
      ))}
    </div>
  );
}

/** A footnote that defines only the symbols in the formulas above it. */
export function Notation({ kinds, environment }: Props) {
  const usedSymbols = Object.entries(symbols).flatMap(([familyName, familySymbols]) => {
    const familyFormulas = getFormulas({
      kinds: kinds.filter(({ family }) => family === familyName),
      environment,
    });
    return familySymbols.filter((_, index) =>
      familyFormulas.some((formula) => formula.symbols?.includes(index)),
    );
  });
  // Two families may both declare a symbol.
  const markupByMeaning = new Map(usedSymbols.map(({ meaning, mathml = "" }) => [meaning, mathml]));
  const hasScore = getFormulas({ kinds, environment }).some(({ isScore }) => isScore);
  if (markupByMeaning.size === 0) return null;
  return (
    <p class="footnote">
      {[...markupByMeaning].map(([meaning, markup]) => (
        <span key={meaning}>
          <MathMl markup={markup} /> is {meaning}.{" "}
        </span>
      ))}
      {hasScore && "Where a formula scores each arm, the highest is played."}
    </p>
  );
}
