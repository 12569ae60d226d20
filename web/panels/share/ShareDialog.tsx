import { useState } from "preact/hooks";
import type { FullExperiment } from "../../engine/experiment/types.ts";
import type { View } from "../../engine/link/view.ts";
import { CopyField } from "../../ui/CopyField.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { saveExperiment } from "../../ui/download.ts";
import { lazy } from "../../ui/lazy.tsx";
import { LinkWarning } from "./LinkWarning.tsx";
import { PublicAddress, shareBaseUrl } from "./PublicAddress.tsx";
import { SavePage } from "./SavePage.tsx";
import { useLink } from "./use-link.ts";

const QrDialog = lazy(async () => (await import("./QrDialog.tsx")).QrDialog);

interface Props {
  experiment: FullExperiment;
  view: View;
  /** True if the draft has an invalid value, so that `experiment` is the last valid version. */
  isStale: boolean;
  onClose(): void;
}

export function ShareDialog({ experiment, view, isStale, onClose }: Props) {
  const link = useLink(shareBaseUrl.value, experiment, view);
  const [showsQrCode, setShowsQrCode] = useState(false);
  if (!link) return null;
  if (showsQrCode) return <QrDialog link={link} onClose={onClose} />;
  return (
    <Dialog title="Share this experiment" onClose={onClose}>
      {"url" in link && (
        <>
          <p class="muted">
            The link holds the whole experiment and this view. Whoever opens it gets the same
            numbers.
          </p>
          <CopyField label="Link" action="Copy link" text={link.url} />
        </>
      )}
      <LinkWarning link={link} />
      {"url" in link && <PublicAddress />}
      {isStale && (
        <p class="notice">A field has a bad value, so this is the last valid experiment.</p>
      )}
      <div class="row">
        {"url" in link && (
          <button type="button" onClick={() => setShowsQrCode(true)}>
            Show a QR code
          </button>
        )}
        <SavePage content={{ experiment, view }} />
        <button
          type="button"
          class={"error" in link ? "primary" : undefined}
          onClick={() => saveExperiment(experiment, view)}
        >
          Download the experiment file
        </button>
      </div>
    </Dialog>
  );
}
