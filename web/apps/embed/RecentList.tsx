import { useMemo } from "preact/hooks";
import type { SnapshotRecord } from "../../state/recent.ts";
import { describeRecentRecords } from "../../state/recent-description.ts";

const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

interface Props {
  records: SnapshotRecord[];
  onSelect(record: SnapshotRecord): void;
}

export function RecentList({ records, onSelect }: Props) {
  const entries = useMemo(() => describeRecentRecords(records), [records]);
  return (
    <ul class="recent">
      {entries.map(({ record, title, details }) => (
        <li key={record.fingerprint}>
          <button type="button" onClick={() => onSelect(record)}>
            <span class="row spread">
              <b>{title}</b>
              <span class="muted">{timeFormat.format(record.savedAt)}</span>
            </span>
            {details.map((line) => (
              <span key={line} class="muted">
                {line}
              </span>
            ))}
          </button>
        </li>
      ))}
    </ul>
  );
}
