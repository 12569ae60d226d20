// A student's code in localStorage, with one entry for each assignment.

import { type Assignment, defaultTitle } from "../../engine/homework/assignment.ts";
import type { Submission } from "../../engine/homework/submission.ts";
import type { Language } from "../../engine/interpreter/languages.ts";
import { hashText } from "../../state/snapshot.ts";
import type { StoredExercise, StoredExerciseCode } from "../../state/stored-schema.ts";

/** The code in each language, and the language that the editor shows. */
export interface StoredCode extends Partial<Record<Language, string>> {
  language: Language;
}

const keyPrefix = "regret-lab:assignment:";

/** Every method throws where the browser denies access to storage. */
export class CodeStorage {
  private readonly key: string;
  /** Storage format 1 keyed code by title. Such entries are read, and never changed. */
  private readonly titleKey: string;

  constructor(private readonly assignment: Assignment) {
    const json = JSON.stringify(assignment);
    this.key = keyPrefix + hashText(assignment.id ?? json);
    this.titleKey = `regret-lab:exercise:${hashText(assignment.title === defaultTitle ? json : assignment.title)}`;
  }

  readCode(): StoredCode | undefined {
    return readJson<StoredExercise>(this.key)?.code ?? readJson<StoredExerciseCode>(this.titleKey);
  }

  writeCode(code: StoredCode): void {
    const entry: StoredExercise = { title: this.assignment.title, savedAt: Date.now(), code };
    localStorage.setItem(this.key, JSON.stringify(entry));
  }

  /**
   * The latest code for another assignment with this title, while this one has none of its own.
   * Editing an assignment that has no `id` changes its key, and this recovers the code.
   */
  findCodeWithSameTitle(): Submission | undefined {
    const { python, javascript } = readJson<StoredExercise>(this.key)?.code ?? {};
    if ((python ?? javascript) !== undefined) return undefined;
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(keyPrefix))
      .flatMap((key) => readJson<StoredExercise>(key) ?? [])
      .filter(({ title }) => title === this.assignment.title)
      .sort((a, b) => b.savedAt - a.savedAt)
      .flatMap(({ code: storedCode }) => {
        const code = storedCode[storedCode.language];
        return code ? [{ language: storedCode.language, code }] : [];
      })[0];
  }
}

function readJson<T>(key: string): T | undefined {
  return JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined;
}
