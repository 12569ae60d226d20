// An assignment in the page: the student writes code, presses Check, and saves the file to submit.

import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import styles from "#generated/styles/exercise.ts";
import { getCompatiblePolicies, getEnvironmentKind } from "../../engine/catalogue/lookup.ts";
import type { Engine } from "../../engine/engine.ts";
import type { Experiment } from "../../engine/experiment/types.ts";
import { readAssignment, validateAssignment } from "../../engine/homework/assignment.ts";
import { checkCodeSize, formatFileError, readCode } from "../../engine/homework/submission.ts";
import { getCustomCodeInterface } from "../../families/registry.ts";
import { toSentence } from "../../ui/format.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { addStyles } from "../../ui/styles.ts";
import { getStarterCode } from "../editor/code-editor/starters.ts";
import {
  CodeHelp,
  CodeOutput,
  LanguageSwitch,
  saveCode,
  withArguments,
} from "../editor/code-parts.tsx";
import { useCodeEditor } from "../editor/use-code-editor.ts";
import { Attempt } from "./attempt.ts";
import { Checks } from "./Checks.tsx";
import { restrictSameOriginFrame } from "./frame-sandbox.ts";
import { ShareExercise } from "./ShareExercise.tsx";

addStyles(styles);

export interface OpenExercise {
  title: string;
  /** `baseUrl` is the full lab's URL, if known. */
  render(baseUrl?: string): ComponentChildren;
}

/** Takes an assignment or its JSON text. Throws DocumentError. */
export function openExercise(engine: Engine, source: object | string): OpenExercise {
  restrictSameOriginFrame();
  const assignment = readAssignment(source);
  validateAssignment(assignment, (experiment) => engine.check(experiment));
  const { environment } = (assignment.checks[0]?.experiment ?? {}) as Experiment;
  const { family = "" } =
    getCompatiblePolicies(getEnvironmentKind(environment.kind)).find(
      ({ kind }) => kind === "custom",
    ) ?? {};
  const { javascript, python } = getStarterCode(getCustomCodeInterface(family).usesOracle);
  const attempt = new Attempt(engine, assignment, {
    javascript: withArguments(javascript, family),
    python: withArguments(python, family),
    ...assignment.starter,
  });
  return {
    title: assignment.title,
    render: (baseUrl) => <Exercise attempt={attempt} family={family} base={baseUrl} />,
  };
}

function useAttemptLifecycle(attempt: Attempt): void {
  useEffect(() => {
    const listenerController = new AbortController();
    const { signal } = listenerController;
    addEventListener("storage", () => attempt.load(), { signal });
    addEventListener(
      "beforeunload",
      (event) => attempt.hasUnsavedChanges && event.preventDefault(),
      {
        signal,
      },
    );
    return () => {
      listenerController.abort();
      attempt.stop();
    };
  }, [attempt]);
}

function Exercise({ attempt, family, base }: { attempt: Attempt; family: string; base?: string }) {
  useAttemptLifecycle(attempt);
  const { assignment } = attempt;
  const { code, language } = attempt.submission.value;
  const { host, editor, failure } = useCodeEditor({
    code,
    language,
    label: "Your code",
    onType: (newCode) => replaceCode(newCode),
    onCommit: (isExplicit) => void (isExplicit && attempt.check()),
  });
  const fileInput = useRef<HTMLInputElement>(null);
  const [isSharing, setSharing] = useState(false);
  const [isConfirmingReset, setConfirmingReset] = useState(false);
  const [errorMessage, setErrorMessage] = useState("");
  /** Restores the code that was just replaced as a whole. */
  const [undoAction, setUndoAction] = useState<{ restore(): void }>();
  const otherCode = attempt.codeWithSameTitle.value;
  const isRunning = attempt.progress.value !== undefined;
  const results = attempt.checkedSubmission.value?.code === code ? attempt.results.value : [];
  const displayedResult =
    results.find(({ error }) => error) ?? results.find(({ passes }) => !passes) ?? results[0];

  function replaceCode(newCode: string, newLanguage?: typeof language): void {
    const replacedSubmission = attempt.write(newCode, newLanguage);
    const isFullReplacement = newLanguage !== undefined || replacedSubmission.language !== language;
    const isUserCode =
      replacedSubmission.code !== newCode &&
      replacedSubmission.code !== attempt.starters[replacedSubmission.language];
    if (isFullReplacement)
      setUndoAction(
        isUserCode
          ? { restore: () => replaceCode(replacedSubmission.code, replacedSubmission.language) }
          : undefined,
      );
    setErrorMessage("");
    setConfirmingReset(false);
  }

  async function openFile(file?: File) {
    if (!file) return;
    try {
      checkCodeSize(file.size);
      const submission = readCode(file.name, await file.arrayBuffer());
      replaceCode(submission.code, submission.language);
    } catch (error) {
      setErrorMessage(`${formatFileError(file.name, error)}.`);
    }
  }

  function onDrop(event: DragEvent) {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation();
    void openFile(file);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the Open button does the same.
    <div
      class="figure-body exercise"
      onDrop={onDrop}
      onDragOver={(event) => event.preventDefault()}
    >
      <div class="stack code-form">
        {assignment.description && <p class="task">{assignment.description}</p>}
        <div class="code-tools">
          <LanguageSwitch
            language={language}
            onChange={(newValue) => attempt.switchLanguage(newValue)}
          />
          <span>
            <IconButton
              icon="start"
              label="Start again"
              disabled={code === attempt.starters[language]}
              onClick={() => setConfirmingReset(true)}
            />
            <IconButton
              icon="open"
              label="Open a file"
              onClick={() => fileInput.current?.click()}
            />
            {base !== undefined && (
              <IconButton
                icon="link"
                label="Share this exercise"
                onClick={() => setSharing(true)}
              />
            )}
          </span>
        </div>
        <input
          ref={fileInput}
          type="file"
          accept=".py,.js"
          hidden
          onChange={({ currentTarget: input }) =>
            openFile(input.files?.[0]).then(() => (input.value = ""))
          }
        />
        {otherCode && (
          <p class="notice">
            You have code for another exercise or version with this title.
            <button type="button" onClick={() => replaceCode(otherCode.code, otherCode.language)}>
              Copy it here
            </button>
          </p>
        )}
        {isConfirmingReset && (
          <p class="notice" role="alert">
            Replace your code with the starter code? After a reload, this cannot be undone.
            <button type="button" onClick={() => replaceCode(attempt.starters[language], language)}>
              Replace my code
            </button>
            <button type="button" onClick={() => setConfirmingReset(false)}>
              Keep my code
            </button>
          </p>
        )}
        {undoAction && (
          <p class="notice">
            Your earlier code was replaced.
            <button type="button" onClick={undoAction.restore}>
              Undo
            </button>
          </p>
        )}
        <div class="code" ref={host} />
        {!editor && <pre class="code">{code}</pre>}
        {[failure, errorMessage, attempt.failure.value].filter(Boolean).map((message = "") => (
          <p key={message} class="notice bad" role="alert">
            {message === errorMessage ? message : toSentence(message)}
          </p>
        ))}
        <CodeOutput
          editor={editor}
          code={code}
          error={displayedResult?.error}
          log={displayedResult?.log}
        />
        {!attempt.isStored.value && (
          <p class="notice">This frame has no storage. Save your file before you leave.</p>
        )}
      </div>
      <div class="stack marking">
        <div class="row">
          <IconButton
            icon={isRunning ? "pause" : "play"}
            label={isRunning ? "Stop" : "Check"}
            text
            primary
            onClick={() => (isRunning ? attempt.stop() : attempt.check())}
          />
          <IconButton
            icon="save"
            label="Save to hand in"
            text
            onClick={() => {
              saveCode(code, language, assignment.title);
              attempt.hasUnsavedChanges = false;
            }}
          />
        </div>
        <Checks attempt={attempt} base={base} />
        <CodeHelp family={family} language={language} />
      </div>
      {isSharing && base !== undefined && (
        <ShareExercise assignment={assignment} base={base} onClose={() => setSharing(false)} />
      )}
    </div>
  );
}
