import { ModeSelect, RequiredFields } from "../shared/forms.tsx";
import type { FormProps } from "../shared/page.ts";
import { createSourceChoice } from "./family.ts";

const dataSources = [
  { kind: "synthetic", title: "Synthetic clusters" },
  { kind: "table", title: "A table" },
];

export function ContextualForm({ kind, environment }: FormProps) {
  const source = environment.synthetic ? "synthetic" : "table";
  return (
    <>
      <ModeSelect label="Data" value={source} modes={dataSources} getChoice={createSourceChoice} />
      <RequiredFields kind={kind} keys={[source]} />
      <RequiredFields kind={kind} keys={["standardise", "intercept"]} />
    </>
  );
}
