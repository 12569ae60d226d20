// Replaces the code of a custom policy. Code that the user wrote is saved, and can be restored.

import { detectLanguage, type Language } from "../../engine/interpreter/languages.ts";
import { asRecord } from "../../engine/util/json-access.ts";
import { getPolicyId, isDeepEqual, withValue } from "../../state/draft.ts";
import type { Lab } from "../../state/lab.ts";
import type { SavedCode } from "../../state/lab-snapshot.ts";
import { withParameters } from "./CustomParameters.tsx";
import type { Template } from "./code-editor/templates.ts";

type CodeSource = Omit<SavedCode, "isOpenInTab">;

const getTemplateSource = (template: Template, language: Language): CodeSource => ({
  language,
  template: template.name,
  code: language === "python" ? template.python : template.code,
  parameters: template.parameters ?? {},
});

/** The code of the policy at `policyIndex` in the lab's current draft, and its saved versions. */
export class PolicyCode {
  /** Saved versions, latest first. */
  readonly saved: SavedCode[];
  private readonly current: CodeSource;
  private readonly policyId: string;

  /** The first of `templates` is the code of a new policy. */
  constructor(
    private readonly lab: Lab,
    private readonly policyIndex: number,
    private readonly templates: Template[],
  ) {
    const snapshot = lab.current.peek();
    const policy = asRecord(snapshot?.draft.policies[policyIndex]);
    this.policyId = (snapshot && getPolicyId(snapshot.draft, policyIndex)) ?? "";
    const history = snapshot?.codeHistories?.[this.policyId];
    const language = policy.language === "python" ? "python" : "javascript";
    const code = String(policy.code ?? templates[0]?.code);
    const template = this.findTemplate({ language, code })?.name ?? history?.template;
    const parameters = asRecord(policy.parameters);
    this.current = { language, code, parameters, template: template ?? templates[0]?.name ?? "" };
    this.saved = history?.saved ?? [];
  }

  /**
   * Restores the code that the language's tab last held, or else loads the template in that
   * language.
   */
  switchLanguage(language: Language): void {
    const { current, templates } = this;
    const template = templates.find(({ name }) => name === current.template) ?? templates[0];
    const restoredCode = this.saved.find(
      (savedCode) => savedCode.language === language && savedCode.isOpenInTab,
    );
    if (detectLanguage(current.code) === language)
      this.commit({ ...current, language }, this.saved);
    else if (restoredCode)
      this.replace({
        ...restoredCode,
        parameters: { ...restoredCode.parameters, ...current.parameters },
      });
    else if (template) {
      const { parameters } = current;
      this.replace({ ...getTemplateSource(template, language), parameters });
    }
  }

  /**
   * Restores the user's edited version of the template `name`. If that version is already in the
   * editor, loads the original template.
   */
  selectTemplate(name: string): void {
    const { language } = this.current;
    const template = this.templates.find((candidate) => candidate.name === name);
    const editedCode = this.saved.find(
      (savedCode) => savedCode.language === language && savedCode.template === name,
    );
    if (editedCode && name !== this.current.template)
      this.replace(editedCode, `Your edits of "${name}" are back. Pick it again for the original.`);
    else if (template) this.replace(getTemplateSource(template, language));
  }

  /** Puts `source` in the editor, and saves the previous code unless it equals a template. */
  replace(source: CodeSource, note?: string): void {
    const { current } = this;
    const isSameCode = (a: CodeSource, b: CodeSource) =>
      a.language === b.language && a.code === b.code;
    const template = this.findTemplate(current);
    const keepsParameters = isDeepEqual(
      { ...source.parameters, ...current.parameters },
      source.parameters,
    );
    const isRecoverable =
      template && (keepsParameters || isDeepEqual(current.parameters, template.parameters ?? {}));
    const isOpenInTab = source.language !== current.language;
    const isSaved = !isRecoverable && !(isSameCode(source, current) && keepsParameters);
    const otherVersions = this.saved
      .filter(
        (savedCode) =>
          !isSameCode(savedCode, source) && !(isSaved && isSameCode(savedCode, current)),
      )
      .map((savedCode) =>
        savedCode.language === source.language ? { ...savedCode, isOpenInTab: false } : savedCode,
      );
    const savedNote = `The earlier code of policy ${this.policyIndex + 1} is in its template menu.`;
    this.commit(
      source,
      isSaved ? [{ ...current, isOpenInTab }, ...otherVersions] : otherVersions,
      note ?? (isSaved && !isOpenInTab ? savedNote : undefined),
    );
  }

  private findTemplate({ language, code }: Pick<CodeSource, "language" | "code">) {
    return this.templates.find((template) => getTemplateSource(template, language).code === code);
  }

  private commit(source: CodeSource, savedVersions: SavedCode[], note?: string): void {
    const { code, language, parameters, template } = source;
    const draft = this.lab.draft.peek();
    if (!draft) return;
    const path = ["policies", this.policyIndex];
    const updatedDraft = withValue(
      withValue(draft, [...path, "code"], code),
      [...path, "language"],
      language,
    );
    this.lab.replaceCode(
      withParameters(updatedDraft, this.policyIndex, parameters),
      this.policyId,
      { template, saved: savedVersions },
      note,
    );
  }
}
