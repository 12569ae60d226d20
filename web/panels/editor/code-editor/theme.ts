// Uses the lab's CSS variables, so that the editor follows the light and dark themes.
import { HighlightStyle } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export const highlightStyle = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--brand)" },
  { tag: [tags.number, tags.bool, tags.null, tags.string], color: "var(--truth)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

export const theme = EditorView.theme({
  "&": {
    maxHeight: "36em",
    border: "1px solid var(--edge)",
    borderRadius: "0.5em",
    overflow: "hidden",
  },
  "&.cm-focused": { outline: "2px solid var(--brand)", outlineOffset: "-1px" },
  ".cm-scroller": { fontFamily: "inherit", scrollbarWidth: "thin" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-content:focus-visible": { outline: "none" },
  ".cm-gutters": { border: "none", color: "var(--muted)", background: "var(--sunken)" },
  ".cm-lintRange-error": { backgroundColor: "var(--bad-tint)" },
  ".cm-tooltip": { border: "1px solid var(--edge)", background: "var(--surface)" },
});
