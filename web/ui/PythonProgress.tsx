import { useEffect, useState } from "preact/hooks";
import { pythonDownload } from "../engine/interpreter/python-download.ts";

/** Download progress from 0 to 1 while Python loads, and otherwise undefined. */
export function usePythonProgress(): number | undefined {
  const [fraction, setFraction] = useState(pythonDownload.fraction);
  useEffect(() => {
    const updateFraction = () => setFraction(pythonDownload.fraction);
    updateFraction();
    return pythonDownload.subscribe(updateFraction);
  }, []);
  return fraction;
}

export function PythonProgress({ fraction }: { fraction: number }) {
  return (
    <>
      <span>Loading Python…</span>
      <progress aria-label="Loading Python" value={fraction} />
    </>
  );
}
