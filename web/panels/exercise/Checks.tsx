import { useEffect, useState } from "preact/hooks";
import type { AssignmentCheck } from "../../engine/homework/assignment.ts";
import { type Grade, sumPoints } from "../../engine/homework/grade.ts";
import { makeLink } from "../../engine/link/link.ts";
import { defaultView } from "../../engine/link/view.ts";
import { adaptErrorToPage } from "../../ui/code-errors.ts";
import { toSentence } from "../../ui/format.ts";
import { PythonProgress, usePythonProgress } from "../../ui/PythonProgress.tsx";
import type { Attempt } from "./attempt.ts";

const formatPoints = (points: number) => `${points} ${points === 1 ? "point" : "points"}`;

/** Lists each check with its result. */
export function Checks({ attempt, base }: { attempt: Attempt; base?: string }) {
  const { checks } = attempt.assignment;
  const [results, progress] = [attempt.results.value, attempt.progress.value];
  const isStale = attempt.checkedSubmission.value?.code !== attempt.submission.value.code;
  const earnedPoints = sumPoints(
    checks.map(({ points }, index) => (results[index]?.passes ? points : 0)),
  );
  const totalPointsText = formatPoints(sumPoints(checks.map(({ points }) => points)));
  let statusText = `${results.every(({ passes }) => passes) ? "Every check passes: " : ""}${earnedPoints} of ${totalPointsText}.`;
  if (isStale) statusText += " The code has changed since.";
  if (results.length < checks.length)
    statusText = `Worth ${totalPointsText}. Press Check when you are ready.`;
  if (progress !== undefined) statusText = `Checking ${results.length + 1} of ${checks.length}…`;
  return (
    <>
      <p class="score" role="status">
        {statusText}
      </p>
      <ol class="checks">
        {checks.map((check, index) => (
          <CheckRow
            key={check.name}
            check={check}
            result={results[index]}
            progress={index === results.length ? progress : undefined}
            base={base}
          />
        ))}
      </ol>
    </>
  );
}

function CheckProgress({ name, fraction }: { name: string; fraction: number }) {
  const pythonProgress = usePythonProgress();
  if (pythonProgress !== undefined) return <PythonProgress fraction={pythonProgress} />;
  return <progress value={fraction} aria-label={name} />;
}

function CheckRow(props: {
  check: AssignmentCheck;
  result?: Grade;
  progress?: number;
  base?: string;
}) {
  const { check, result, progress, base } = props;
  const [mark, status] = result
    ? result.passes
      ? ["✓", "passes"]
      : ["✕", "fails"]
    : ["", "unchecked"];
  const claimResults = result?.claimResults.filter(({ holds }) => result.passes || !holds) ?? [];
  return (
    <li data-result={status}>
      <span class="mark" role="img" aria-label={status}>
        {mark}
      </span>
      <b>{check.name}</b>
      <span class="muted">{formatPoints(check.points)}</span>
      <div class="why">
        {progress !== undefined && <CheckProgress name={check.name} fraction={progress} />}
        {result?.error ? (
          <p>{toSentence(adaptErrorToPage(result.error))}</p>
        ) : (
          claimResults.map(({ reason }) => <p key={reason}>{reason}</p>)
        )}
        {result && !result.error && base !== undefined && <LabLink result={result} base={base} />}
      </div>
    </li>
  );
}

/** Link to the check's experiment, at the first violation if there is one. */
function LabLink({ result, base }: { result: Grade; base: string }) {
  const [url, setUrl] = useState("");
  const violation = result.claimResults.find((claimResult) => claimResult.violation)?.violation;
  useEffect(() => {
    const { experiment } = result.validated;
    const policyIndex = experiment.policies.length - 1;
    const view = {
      ...defaultView,
      lowerBound: false,
      policy: policyIndex,
      run: violation?.run ?? 0,
      round: violation?.round ?? 1,
    };
    // An experiment with a long estimated time requires confirmation, and the replay needs no run
    // after `violation.run`.
    const linkedExperiment = violation ? { ...experiment, runs: violation.run + 1 } : experiment;
    makeLink(base, linkedExperiment, view).then(setUrl, () => setUrl(""));
  }, [result, base]);
  if (!url) return null;
  return (
    <a href={url} target="_blank" rel="noopener">
      {violation ? "Watch it in the lab" : "See the curves in the lab"}
    </a>
  );
}
