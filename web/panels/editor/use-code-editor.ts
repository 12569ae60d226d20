import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { getErrorMessage } from "../../engine/util/errors.ts";
import type * as EditorModule from "./code-editor/code-editor.ts";

/** Loads the editor into `hostRef`, and synchronises it with `options.code`. */
export function useCodeEditor(options: EditorModule.CodeEditorOptions) {
  const hostRef = useRef<HTMLDivElement>(null);
  const [loadedEditor, setLoadedEditor] = useState<{
    editorModule: typeof EditorModule;
    editor: EditorModule.CodeEditor;
  }>();
  const [loadError, setLoadError] = useState<string>();
  const latestOptions = useRef(options);
  latestOptions.current = options;
  const { code, language, label } = options;

  useEffect(() => {
    let editor: EditorModule.CodeEditor | undefined;
    let isMounted = true;
    import("./code-editor/code-editor.ts").then(
      (editorModule) => {
        if (!hostRef.current || !isMounted) return;
        editor = editorModule.openEditor(hostRef.current, {
          ...latestOptions.current,
          onType: (newCode) => latestOptions.current.onType(newCode),
          onCommit: (isExplicit) => latestOptions.current.onCommit(isExplicit),
        });
        setLoadedEditor({ editorModule, editor });
      },
      (error) => setLoadError(getErrorMessage(error)),
    );
    return () => {
      isMounted = false;
      editor?.destroy();
    };
  }, [label]);

  // Synchronous, since a key press before a deferred update would be overwritten.
  useLayoutEffect(
    () => loadedEditor?.editor.setCode(code, language),
    [code, language, loadedEditor],
  );

  return { host: hostRef, failure: loadError, ...loadedEditor };
}
