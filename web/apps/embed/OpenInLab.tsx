import { useState } from "preact/hooks";
import { useLink } from "../../panels/share/use-link.ts";
import type { Lab } from "../../state/lab.ts";
import { CopyField } from "../../ui/CopyField.tsx";
import { Dialog } from "../../ui/Dialog.tsx";

/** Link to the figure's current state in the full lab. */
export function OpenInLab({
  lab,
  base,
  opensInSameWindow,
}: {
  lab: Lab;
  base: string;
  opensInSameWindow?: boolean;
}) {
  const link = useLink(base, lab.validated.value?.experiment, lab.view.value);
  const [isBlocked, setBlocked] = useState(false);
  if (!link || "error" in link) return null;

  // A sandbox may forbid new tabs, and would then ignore the click.
  const openTab = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const tab = window.open(link.url);
    if (tab) tab.opener = null;
    else setBlocked(true);
  };

  return (
    <>
      <a
        href={link.url}
        target={opensInSameWindow ? undefined : "_blank"}
        rel="noopener"
        onClick={opensInSameWindow ? undefined : openTab}
      >
        Open in the full lab
      </a>
      {isBlocked && (
        <Dialog title="Open in the full lab" onClose={() => setBlocked(false)}>
          <p class="muted">
            This page does not let its figures open a tab. Paste this link into a new one.
          </p>
          <CopyField label="Link" action="Copy link" text={link.url} />
        </Dialog>
      )}
    </>
  );
}
