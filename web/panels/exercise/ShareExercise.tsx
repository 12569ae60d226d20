import { useEffect, useState } from "preact/hooks";
import type { Assignment } from "../../engine/homework/assignment.ts";
import { makeLink } from "../../engine/link/link.ts";
import { exerciseOptions } from "../../engine/link/options.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { CopyField } from "../../ui/CopyField.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { downloadFile } from "../../ui/download.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { createExerciseSnippet, createFigureUrl } from "../share/markup.ts";
import { getPageUrl, PublicAddress, shareBaseUrl } from "../share/PublicAddress.tsx";

export function ShareExercise(props: { assignment: Assignment; base: string; onClose(): void }) {
  const { assignment, onClose } = props;
  // In an embedding page, the lab has a different URL.
  const isOwnPage = props.base === getPageUrl();
  const baseUrl = isOwnPage ? shareBaseUrl.value : props.base;
  const [link, setLink] = useState("");
  const [errorMessage, setErrorMessage] = useState("");
  useEffect(() => {
    makeLink(baseUrl, assignment).then(setLink, (error) => setErrorMessage(getErrorMessage(error)));
  }, [assignment, baseUrl]);
  const saveAssignment = () => {
    const json = `${JSON.stringify(assignment, null, 2)}\n`;
    downloadFile(new Blob([json], { type: "application/json" }), assignment.title, "json");
  };
  return (
    <Dialog title="Share this exercise" onClose={onClose}>
      <p class="muted">These hold the exercise and its checks, and none of the code typed here.</p>
      {errorMessage && <p class="notice bad">{errorMessage}</p>}
      {link && (
        <>
          {isOwnPage && <PublicAddress hasSelfContainedPage={false} />}
          <CopyField
            label="Link"
            action="Copy link"
            text={createFigureUrl(link, exerciseOptions)}
          />
          <CopyField
            label="For a course site"
            action="Copy HTML"
            text={createExerciseSnippet(link, assignment.title)}
          />
        </>
      )}
      <div class="row">
        <IconButton icon="save" label="Save the assignment" text onClick={saveAssignment} />
      </div>
    </Dialog>
  );
}
