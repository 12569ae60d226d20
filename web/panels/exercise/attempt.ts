// A student's work on one assignment: the code in each language, and the results of its checks.
import { computed, signal } from "@preact/signals";
import type { Engine } from "../../engine/engine.ts";
import type { Assignment } from "../../engine/homework/assignment.ts";
import { type Grade, gradeSubmission } from "../../engine/homework/grade.ts";
import type { Submission } from "../../engine/homework/submission.ts";
import { detectLanguage, type Language } from "../../engine/interpreter/languages.ts";
import { DocumentError, getErrorMessage } from "../../engine/util/errors.ts";
import { CodeStorage, type StoredCode } from "./code-storage.ts";

export class Attempt {
  private readonly storage: CodeStorage;
  private readonly storedCode = signal<StoredCode>({ language: "python" });
  readonly submission = computed((): Submission => {
    const { language, [language]: code } = this.storedCode.value;
    return { language, code: code ?? this.starters[language] };
  });
  /** Code for another assignment with this title, which the student may copy. */
  readonly codeWithSameTitle = signal<Submission | undefined>(undefined);
  /** False if the browser fails to store the code. */
  readonly isStored = signal(true);
  /** True if closing the page would lose code. */
  hasUnsavedChanges = false;

  /** The code that was last checked, and a result for each check so far. */
  readonly checkedSubmission = signal<Submission | undefined>(undefined);
  readonly results = signal<Grade[]>([]);
  /** Progress of the running check, if any. */
  readonly progress = signal<number | undefined>(undefined);
  readonly failure = signal("");
  private abortController?: AbortController;

  constructor(
    private readonly engine: Engine,
    readonly assignment: Assignment,
    readonly starters: Record<Language, string>,
  ) {
    this.storage = new CodeStorage(assignment);
    const { starter } = assignment;
    if (starter.javascript && !starter.python) this.storedCode.value = { language: "javascript" };
    this.load();
  }

  /** Loads the stored code, which another tab may have changed. */
  load(): void {
    try {
      const storedCode = this.storage.readCode();
      if (storedCode && !this.hasUnsavedChanges) this.storedCode.value = storedCode;
      this.codeWithSameTitle.value = this.storage.findCodeWithSameTitle();
    } catch {
      this.isStored.value = false;
    }
  }

  switchLanguage(language: Language): void {
    this.store({ ...this.storedCode.value, language });
  }

  /** Stores `code` under its detected language, and returns the code that it replaced. */
  write(
    code: string,
    language = detectLanguage(code) ?? this.storedCode.value.language,
  ): Submission {
    const previousCode = this.storedCode.value[language] ?? this.starters[language];
    this.store({ ...this.storedCode.value, language, [language]: code });
    this.codeWithSameTitle.value = undefined;
    return { language, code: previousCode };
  }

  stop(): void {
    this.abortController?.abort();
    this.progress.value = undefined;
  }

  async check(): Promise<void> {
    this.stop();
    this.abortController = new AbortController();
    const { signal } = this.abortController;
    const onProgress = ({ share }: { share: number }) => (this.progress.value = share);
    const submission = this.submission.value;
    this.checkedSubmission.value = submission;
    this.results.value = [];
    this.failure.value = "";
    try {
      for (const check of this.assignment.checks) {
        this.progress.value = 0;
        const result = await gradeSubmission(this.engine, check, submission, {
          signal,
          onProgress,
        });
        signal.throwIfAborted();
        this.results.value = [...this.results.value, result];
      }
    } catch (error) {
      if (signal.aborted) return;
      const isCodeError = error instanceof DocumentError && error.path.endsWith(".code");
      this.failure.value = isCodeError ? `The code ${error.reason}` : getErrorMessage(error);
    }
    this.progress.value = undefined;
  }

  private store(code: StoredCode): void {
    this.storedCode.value = code;
    try {
      this.storage.writeCode(code);
      this.isStored.value = true;
    } catch {
      this.isStored.value = false;
    }
    this.hasUnsavedChanges = !this.isStored.value && Object.keys(code).length > 1;
  }
}
