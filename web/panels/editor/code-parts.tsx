// Components around the custom code editor, in a policy's card and in an exercise.

import { useEffect } from "preact/hooks";
import { type Language, languages } from "../../engine/interpreter/languages.ts";
import { getCustomCodeInterface } from "../../families/registry.ts";
import { adaptErrorToPage } from "../../ui/code-errors.ts";
import { downloadFile } from "../../ui/download.ts";
import { toSentence } from "../../ui/format.ts";
import type { CodeEditor } from "./code-editor/code-editor.ts";

export function LanguageSwitch({
  language,
  onChange,
}: {
  language: Language;
  onChange(language: Language): void;
}) {
  return (
    <fieldset class="tabs" aria-label="Language">
      {(Object.keys(languages) as Language[]).map((option) => (
        <button
          type="button"
          key={option}
          aria-pressed={option === language}
          onClick={() => option !== language && onChange(option)}
        >
          {languages[option].name}
        </button>
      ))}
    </fieldset>
  );
}

export function saveCode(code: string, language: Language, title: string): void {
  downloadFile(new Blob([code], { type: "text/plain" }), title, languages[language].extension);
}

/** Shows the code's error, with its line marked in the editor, and its printed output. */
export function CodeOutput({
  editor,
  code,
  error = "",
  log = "",
}: {
  editor?: CodeEditor;
  code: string;
  error?: string;
  log?: string;
}) {
  const lineNumber = Number(/^(?:run \d+, \w+ \d+, )?line (\d+)/.exec(error)?.[1] ?? 0);
  useEffect(
    () => editor?.markError(lineNumber, adaptErrorToPage(error)),
    [editor, lineNumber, error, code],
  );
  return (
    <>
      {error && (
        <div class="notice bad" role="alert">
          <span>{toSentence(adaptErrorToPage(error))}</span>
          {lineNumber > 0 && (
            <button type="button" onClick={() => editor?.goToLine(lineNumber)}>
              Show
            </button>
          )}
        </div>
      )}
      {log && (
        <label class="stack">
          <span class="help">Printed in {error ? "that run" : "run 1"}</span>
          <textarea class="code" readOnly rows={Math.min(6, log.split("\n").length)} value={log} />
        </label>
      )}
    </>
  );
}

function getSignatures(family: string): [choose: string, learn: string, problemFields: string] {
  const { chooseArguments, learnArguments, problemFields } = getCustomCodeInterface(family);
  return [chooseArguments.join(", "), learnArguments.join(", "), ["", ...problemFields].join(", ")];
}

/** Rewrites starter `code` with the arguments that `family` passes. */
export function withArguments(code: string, family: string): string {
  const [chooseSignature, learnSignature] = getSignatures(family);
  return code
    .replace(/(choose\((?:self, )?)t/, `$1${chooseSignature}`)
    .replace("arm, reward", learnSignature);
}

export function CodeHelp({ family, language }: { family: string; language?: unknown }) {
  const [chooseSignature, learnSignature, problemFields] = getSignatures(family);
  const { returnDescription, timeUnit } = getCustomCodeInterface(family);
  const returnText = `returns ${returnDescription}, counted from 0, in ${timeUnit} t, counted from 1`;
  return language === "python" ? (
    <p class="help">
      Policy(problem) gets problem.arms, horizon, parameters{problemFields}. Its choose(self,{" "}
      {chooseSignature}) {returnText}, and learn(self, {learnSignature}) receives the outcome. It
      may import the standard library, and print() shows below. Tab indents; to leave the editor,
      press Escape first.
    </p>
  ) : (
    <p class="help">
      create() gets arms, horizon, parameters{problemFields} and random, which has uniform(),
      normal(), beta(a, b) and gamma(shape). Its choose({chooseSignature}) {returnText}, and learn(
      {learnSignature}) receives the outcome of that choice. console.log() prints below.
    </p>
  );
}
