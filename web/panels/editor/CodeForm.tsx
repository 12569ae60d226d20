import { getParameter } from "../../engine/catalogue/lookup.ts";
import type { PolicyKind } from "../../engine/catalogue/types.ts";
import { detectLanguage, type Language, languages } from "../../engine/interpreter/languages.ts";
import { Message } from "../../families/shared/Message.tsx";
import { useField } from "../../families/shared/use-field.ts";
import { useLab } from "../../state/context.ts";
import { type Draft, findPolicyIndex, getPolicyId, withValue } from "../../state/draft.ts";
import { formatCountWithNoun, toSentence } from "../../ui/format.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { Menu } from "../../ui/Select.tsx";
import { CustomParameters } from "./CustomParameters.tsx";
import { PolicyCode } from "./code-history.ts";
import { CodeHelp, CodeOutput, LanguageSwitch, saveCode } from "./code-parts.tsx";
import { useCodeEditor } from "./use-code-editor.ts";

/** The code of a `custom` policy, its errors and output, and its parameters. */
export function CodeForm({
  index,
  kind,
  withHelp,
}: {
  index: number;
  kind: PolicyKind;
  withHelp: boolean;
}) {
  const lab = useLab();
  const field = useField(["policies", index, "code"]);
  const code = String(field.value ?? getParameter(kind.parameters, "code").default);
  const isPython = useField(["policies", index, "language"]).value === "python";
  const language = isPython ? "python" : "javascript";
  const withCode = (draft: Draft, newCode: string, codeLanguage: Language) =>
    withValue(withValue(draft, field.path, newCode), ["policies", index, "language"], codeLanguage);

  const { host, editorModule, editor, failure } = useCodeEditor({
    code,
    language,
    label: `Code of policy ${index + 1}`,
    onType(newCode) {
      const detectedLanguage = detectLanguage(newCode) ?? language;
      if (detectedLanguage === language) return lab.setTextDebounced(field.path, newCode);
      const note = `That is ${languages[detectedLanguage].name}, so the language has changed to match.`;
      lab.editDraft((draft) => withCode(draft, newCode, detectedLanguage), undefined, note);
    },
    onCommit: () => void lab.waitForValidation(),
  });
  const templates = editorModule?.getTemplates(kind.family) ?? [];

  const results = lab.runner.results.value;
  const policyId = lab.draft.value && getPolicyId(lab.draft.value, index);
  const resultIndex = results ? findPolicyIndex(results.checked.experiment, policyId) : -1;
  const executedPolicy = results?.checked.experiment.policies[resultIndex];
  const isCurrent = executedPolicy?.kind === "custom" && executedPolicy.code === code;
  const { error, log, label = "policy" } = (isCurrent && results?.policies[resultIndex]) || {};

  const getPolicyCode = () => new PolicyCode(lab, index, templates);
  const { saved } = getPolicyCode();
  const options = [
    ...templates.map(({ name }) => ({ value: name, text: name })),
    ...saved.map((savedCode, savedIndex) => ({
      value: String(savedIndex),
      text: `${languages[savedCode.language].name}, from "${savedCode.template}", ${formatCountWithNoun(savedCode.code.trim().split("\n").length, "line")}`,
      group: "Your earlier code, the latest first",
    })),
  ];

  function selectOption(optionValue: string) {
    const savedCode = saved[Number(optionValue)];
    if (savedCode) getPolicyCode().replace(savedCode);
    else getPolicyCode().selectTemplate(optionValue);
  }

  return (
    <div class="stack code-form">
      {withHelp && <CodeHelp family={kind.family} language={language} />}
      <div class="code-tools">
        {editorModule && (
          <LanguageSwitch
            language={language}
            onChange={(newValue) => getPolicyCode().switchLanguage(newValue)}
          />
        )}
        <Menu
          label={`Template for policy ${index + 1}`}
          prompt="Start from a template"
          disabled={!editorModule}
          options={options}
          onChange={selectOption}
        />
        <IconButton
          icon="save"
          label={`Save the code of policy ${index + 1}`}
          onClick={() => saveCode(code, language, label.replace(/\.(py|js)$/i, ""))}
        />
      </div>
      <div class="code" ref={host} onFocusOut={field.endGesture} />
      {!editor && <pre class="code">{code}</pre>}
      {failure && <p class="message">{toSentence(failure)}</p>}
      <Message field={field} />
      <CodeOutput editor={editor} code={code} error={error} log={log} />
      {!lab.isStored.value && !lab.navigationHistory && (
        <p class="notice">
          This frame has no storage. To keep your code, open it in the full lab or copy it.
        </p>
      )}
      <CustomParameters index={index} />
    </div>
  );
}
