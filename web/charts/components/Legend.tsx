import type { TermName } from "#generated/glossary.ts";
import { TextWithTerms } from "../../ui/Term.tsx";
import type { LegendEntry } from "../figure/figure.ts";
import { ShapeSwatch } from "../figure/Swatch.tsx";

export const barSymbol = "M-11-3h22v6h-22z";
export const ringSymbol = "M-6 0a6 6 0 1 0 12 0A6 6 0 1 0-6 0M-4 0a4 4 0 1 1 8 0a4 4 0 1 1-8 0";

interface Props {
  /** Falsy entries are omitted. */
  keys: (LegendEntry | false | undefined)[];
  /** Glossary terms to link in the entries' names. */
  terms?: TermName[];
  hidden?: boolean;
}

export function Legend({ keys, terms = [], hidden }: Props) {
  return (
    <ul class="legend" aria-label="Legend" hidden={hidden}>
      {keys.map(
        (key, index) =>
          key && (
            <li class={key.isData ? "named" : "named muted"} key={index}>
              {"swatch" in key ? key.swatch : <ShapeSwatch {...key} />}
              <span>
                <TextWithTerms text={key.name} terms={terms} />
              </span>
            </li>
          ),
      )}
    </ul>
  );
}
