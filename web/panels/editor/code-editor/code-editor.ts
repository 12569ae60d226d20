// dist/code-editor.js: CodeMirror, and the starter templates.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { javascriptLanguage } from "@codemirror/lang-javascript";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { highlightStyle, theme } from "./theme.ts";

export { getTemplateCode, getTemplates } from "./templates.ts";

export interface CodeEditor {
  /** Replaces the text, without calling `onType`. */
  setCode(code: string, language: string): void;
  /** Underlines the line with the 1-based `lineNumber`; 0 clears the mark. */
  markError(lineNumber: number, message: string): void;
  goToLine(lineNumber: number): void;
  destroy(): void;
}

export interface CodeEditorOptions {
  code: string;
  language: string;
  label: string;
  onType(code: string): void;
  /** Called on Ctrl+Enter (`isExplicit` is true), and when the editor loses the focus. */
  onCommit(isExplicit: boolean): void;
}

const externalChange = Annotation.define<true>();

// Indentation is syntax in Python, so Tab indents. Escape and then Tab leaves the editor.
const pythonMode = [pythonLanguage, indentUnit.of("    "), keymap.of([indentWithTab])];
const getLanguageMode = (language: string) =>
  language === "python" ? pythonMode : javascriptLanguage;

export function openEditor(
  parent: Element,
  { code, language, label, onType, onCommit }: CodeEditorOptions,
): CodeEditor {
  const commitCode = () => {
    onCommit(true);
    return true;
  };
  const languageCompartment = new Compartment();
  const view = new EditorView({
    parent,
    doc: code,
    extensions: [
      lineNumbers(),
      history(),
      indentOnInput(),
      bracketMatching(),
      languageCompartment.of(getLanguageMode(language)),
      syntaxHighlighting(highlightStyle),
      theme,
      keymap.of([{ key: "Mod-Enter", run: commitCode }, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.domEventObservers({
        blur: () => onCommit(false),
        // Stops the page's shortcuts, such as undo, from also handling the key.
        keydown: (event) => event.stopPropagation(),
      }),
      // The page handles dropped files.
      EditorView.domEventHandlers({ drop: ({ dataTransfer }) => Boolean(dataTransfer?.files[0]) }),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (
          transactions.some(
            (transaction) => transaction.docChanged && !transaction.annotation(externalChange),
          )
        )
          onType(state.doc.toString());
      }),
    ],
  });
  const getLine = (lineNumber: number) =>
    view.state.doc.line(Math.min(lineNumber, view.state.doc.lines));
  return {
    setCode(newCode, language) {
      if (languageCompartment.get(view.state) !== getLanguageMode(language))
        view.dispatch({ effects: languageCompartment.reconfigure(getLanguageMode(language)) });
      if (newCode === view.state.doc.toString()) return;
      const changes = { from: 0, to: view.state.doc.length, insert: newCode };
      view.dispatch({ changes, annotations: externalChange.of(true) });
    },
    markError(lineNumber, message) {
      const diagnostics = (lineNumber > 0 ? [getLine(lineNumber)] : []).map(
        ({ to, text }): Diagnostic => ({
          from: to - text.trimStart().length,
          to,
          severity: "error",
          message,
        }),
      );
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
    goToLine(lineNumber) {
      view.dispatch({ selection: { anchor: getLine(lineNumber).to }, scrollIntoView: true });
      view.focus();
    },
    destroy: () => view.destroy(),
  };
}
