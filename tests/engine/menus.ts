// Extracts the editor's menus by rendering its real components in Node.
import { h, options } from "preact";
import { renderToString } from "preact-render-to-string";
import { forms } from "../../web/families/registry.ts";
import { Editor } from "../../web/panels/editor/Editor.tsx";
import { KindButton } from "../../web/panels/editor/KindButton.tsx";
import { LabContext } from "../../web/state/context.ts";
import { Menu, Select } from "../../web/ui/Select.tsx";

// In Node the registry has no components.
for (const family of ["finite", "contextual", "linear", "semibandit"])
  Object.assign(forms, (await import(`../../web/families/${family}/page.ts`)).default.forms);

/**
 * Returns the rendered menus. Each has a `label`, its `values`, a function that gives a value's
 * validation error, and `select(value)`.
 */
export function findMenus(lab, content = h(Editor, {})) {
  const menus = [];
  const previousHook = options.vnode;
  options.vnode = (vnode) => {
    previousHook?.(vnode);
    const { type, props } = vnode;
    if (![Select, Menu, KindButton].includes(type)) return;
    const values = props.options?.map(({ value }) => value) ?? props.kinds.map(({ kind }) => kind);
    menus.push({
      label: (props.label ?? props.text).replace(/:.*/, ""),
      values: values.filter((value) => value !== (props.value ?? props.current)),
      getDisabledReason: props.getDisabledReason,
      select: props.onChange ?? props.onChoose,
    });
  };
  try {
    renderToString(h(LabContext.Provider, { value: lab }, content));
  } finally {
    options.vnode = previousHook;
  }
  return menus;
}
