import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import styles from "#generated/styles/kinds.ts";
import type { Kind } from "../../engine/catalogue/types.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { searchItems } from "../../ui/search.ts";
import { addStyles } from "../../ui/styles.ts";
import { type GetDisabledReason, useDisabledReasons } from "../../ui/use-disabled-reasons.ts";

addStyles(styles);

export interface KindMenuProps {
  title: string;
  kinds: Kind[];
  current?: string;
  getDisabledReason: GetDisabledReason;
  onChoose(kind: string): void;
}

/** The focus stays in the search box. The arrow keys move through the list, and Enter selects. */
export function KindDialog({
  title,
  kinds,
  current,
  getDisabledReason,
  onChoose,
  onClose,
}: KindMenuProps & { onClose(): void }) {
  const id = useId();
  const rootRef = useRef<HTMLDivElement>(null);
  const [query, setQuery] = useState("");
  const [highlightedKind, setHighlightedKind] = useState(current);
  const { disabledReasons, start, isDisabled } = useDisabledReasons(
    kinds.map(({ kind }) => kind),
    getDisabledReason,
  );
  useEffect(start, []);
  const matches = searchItems(kinds, query, (entry) => [
    entry.title,
    `${entry.kind} ${entry.group ?? ""}`,
    `${entry.summary} ${entry.source}`,
  ]);
  // Search results are sorted by relevance, without group headings.
  const getGroup = ({ group = "" }: Kind) => (query.trim() ? "" : group);
  const groups = [...new Set(matches.map(getGroup))].map((name) => ({
    name,
    members: matches.filter((entry) => getGroup(entry) === name),
  }));
  const listedKinds = groups.flatMap(({ members }) => members.map(({ kind }) => kind));
  const activeIndex = Math.max(0, listedKinds.indexOf(highlightedKind ?? ""));
  const activeKind = listedKinds[activeIndex];

  useLayoutEffect(() => {
    rootRef.current?.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest" });
  }, [activeKind, query]);
  // With a coarse pointer, focus the list, since the on-screen keyboard would hide it.
  useLayoutEffect(() => {
    const focusSelector = matchMedia("(pointer: coarse)").matches ? "[role=listbox]" : "input";
    rootRef.current?.querySelector<HTMLElement>(focusSelector)?.focus();
  }, []);

  function selectKind(kind: string) {
    if (isDisabled(kind)) return;
    rootRef.current?.closest("dialog")?.close();
    if (kind !== current) onChoose(kind);
  }
  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 6, PageUp: -6 }[event.key];
    if (step)
      setHighlightedKind(
        listedKinds[Math.max(0, Math.min(listedKinds.length - 1, activeIndex + step))],
      );
    else if (event.key === "Enter" && activeKind && !event.isComposing) selectKind(activeKind);
    else return;
    event.preventDefault();
  }
  const renderOption = ({ kind, title, summary }: Kind) => (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the search box and the list take the keys
    <div
      key={kind}
      id={id + kind}
      role="option"
      data-kind={kind}
      aria-selected={kind === activeKind}
      aria-disabled={disabledReasons[kind] ? true : undefined}
      onClick={() => selectKind(kind)}
    >
      <b>
        {title}
        {kind === current && <span class="muted"> (in use)</span>}
      </b>
      <span class="muted">
        {disabledReasons[kind] ? `Not available here: ${disabledReasons[kind]}.` : summary}
      </span>
    </div>
  );

  return (
    <Dialog title={title} onClose={onClose}>
      <div class="kinds stack" ref={rootRef}>
        <input
          type="text"
          role="combobox"
          aria-label="Search"
          aria-expanded={listedKinds.length > 0}
          aria-controls={id}
          aria-activedescendant={activeKind && id + activeKind}
          placeholder="Search by name, idea or author"
          autoComplete="off"
          spellcheck={false}
          value={query}
          onKeyDown={onKeyDown}
          onInput={({ currentTarget }) => {
            setQuery(currentTarget.value);
            setHighlightedKind(undefined);
          }}
        />
        <p class="muted" role="status">
          {listedKinds.length === 0 && `Nothing here matches "${query.trim()}".`}
        </p>
        <div
          id={id}
          role="listbox"
          aria-label={title}
          aria-activedescendant={activeKind && id + activeKind}
          tabIndex={0}
          hidden={listedKinds.length === 0}
          onKeyDown={onKeyDown}
        >
          {groups.map(({ name, members }) =>
            name ? (
              // biome-ignore lint/a11y/useSemanticElements: a listbox may hold only groups and options
              <div key={name} role="group" aria-label={name}>
                <p aria-hidden="true">{name}</p>
                {members.map(renderOption)}
              </div>
            ) : (
              members.map(renderOption)
            ),
          )}
        </div>
      </div>
    </Dialog>
  );
}
