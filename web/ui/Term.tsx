import type { ComponentChildren, RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";
import { glossary, type TermName } from "#generated/glossary.ts";
import { capitalise } from "./format.ts";

/**
 * A glossary term that shows its definition when clicked. Lessons generate the same markup, with
 * the definition included.
 */
export function Term({ name, children }: { name: TermName; children?: ComponentChildren }) {
  return (
    <button type="button" class="term" data-term={name} aria-expanded={false}>
      {children ?? name}
    </button>
  );
}

/** Shows the definition of the term that was clicked within `rootRef`. */
export function Definitions({ rootRef }: { rootRef: RefObject<HTMLElement | null> }) {
  const [termElement, setTermElement] = useState<HTMLElement>();

  useEffect(() => {
    const rootElement = rootRef.current;
    const onClick = ({ target }: MouseEvent) => {
      const clickedTerm = target instanceof Element ? target.closest<HTMLElement>(".term") : null;
      setTermElement((openTerm) =>
        clickedTerm && clickedTerm !== openTerm ? clickedTerm : undefined,
      );
    };
    rootElement?.addEventListener("click", onClick);
    return () => rootElement?.removeEventListener("click", onClick);
  }, [rootRef]);

  useEffect(() => {
    if (!termElement) return;
    const listenerController = new AbortController();
    const listenerOptions = { signal: listenerController.signal, capture: true };
    const closeDefinition = () => setTermElement(undefined);
    termElement.setAttribute("aria-expanded", "true");
    termElement.addEventListener("blur", closeDefinition, listenerOptions);
    addEventListener(
      "keydown",
      (event) => event.key === "Escape" && closeDefinition(),
      listenerOptions,
    );
    addEventListener("hashchange", closeDefinition, listenerOptions);
    return () => {
      termElement.setAttribute("aria-expanded", "false");
      listenerController.abort();
    };
  }, [termElement]);

  const name = termElement?.dataset.term as TermName | undefined;
  const [termRect, frameRect] = [termElement, rootRef.current].map((element) =>
    element?.getBoundingClientRect(),
  );
  return (
    <div role="status">
      {name && termRect && frameRect && (
        <p
          class="definition"
          style={{
            "--x": `${termRect.left - frameRect.left}px`,
            top: `${termRect.bottom - frameRect.top}px`,
          }}
        >
          <b>{capitalise(name)}.</b> {termElement?.dataset.definition ?? glossary[name]}
        </p>
      )}
    </div>
  );
}

/** Renders `text` with the first occurrence of each of `terms` as a Term. */
export function TextWithTerms({ text, terms }: { text: string; terms: TermName[] }) {
  if (terms.length === 0) return <>{text}</>;
  const match = new RegExp(`(\\(?)\\b((${terms.join("|")})s?)\\b([.,)]*)`, "i").exec(text);
  const name = terms.find((term) => term.toLowerCase() === match?.[3]?.toLowerCase());
  if (!match || !name) return <>{text}</>;
  return (
    <>
      {text.slice(0, match.index)}
      <span class="unbroken">
        {match[1]}
        <Term name={name}>{match[2]}</Term>
        {match[4]}
      </span>
      <TextWithTerms
        text={text.slice(match.index + match[0].length)}
        terms={terms.filter((term) => term !== name)}
      />
    </>
  );
}
