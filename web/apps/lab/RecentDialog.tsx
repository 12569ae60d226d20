import { useState } from "preact/hooks";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { getBrowserStore } from "../../state/browser-store.ts";
import { useLab } from "../../state/context.ts";
import { createInitialSnapshot, type LabSnapshot } from "../../state/lab-snapshot.ts";
import { maxRecentCount, type SnapshotRecord } from "../../state/recent.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { RecentList } from "../embed/RecentList.tsx";
import { starterExperiment, starterOptions } from "./starter-experiment.ts";

export function RecentDialog({ onClose }: { onClose(): void }) {
  const lab = useLab();
  const store = getBrowserStore();
  const [recentRecords, setRecentRecords] = useState(() => store.listRecent());
  const [errorMessage, setErrorMessage] = useState("");
  const [isClearing, setClearing] = useState(false);

  function openSnapshot(snapshot: LabSnapshot) {
    lab.navigateTo(snapshot);
    onClose();
  }
  const reopenRecord = (record: SnapshotRecord) =>
    store
      .reopen(record, lab.engine)
      .then(openSnapshot, (error) =>
        setErrorMessage(`It cannot be opened. ${getErrorMessage(error)}`),
      );

  function clearRecentRecords() {
    void store.clearRecent();
    setRecentRecords([]);
    setClearing(false);
  }

  return (
    <Dialog title="Recent experiments" onClose={onClose}>
      <p class="muted">
        This browser keeps your last {maxRecentCount}, and may drop them: Safari does after a week
        without a visit. Save a file to keep one for good.
      </p>
      {recentRecords.length === 0 && <p>There are none.</p>}
      <RecentList records={recentRecords} onSelect={reopenRecord} />
      {errorMessage && (
        <p class="message" role="alert">
          {errorMessage}
        </p>
      )}
      <div class="row spread">
        <button
          type="button"
          onClick={() =>
            openSnapshot(createInitialSnapshot(lab.engine.check(starterExperiment), starterOptions))
          }
        >
          Start a new experiment
        </button>
        {recentRecords.length > 0 && (
          <button
            type="button"
            class={isClearing ? "primary" : undefined}
            onClick={() => (isClearing ? clearRecentRecords() : setClearing(true))}
          >
            {isClearing ? "Yes, clear it for good" : "Clear the list"}
          </button>
        )}
      </div>
    </Dialog>
  );
}
