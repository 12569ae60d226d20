import styles from "#generated/styles/mdp.ts";
import { useLab } from "../../state/context.ts";
import { addStyles } from "../../ui/styles.ts";
import { AdvancedSettings } from "../shared/AdvancedSettings.tsx";
import { Fields } from "../shared/Fields.tsx";
import type { FormProps } from "../shared/page.ts";
import { getMdpSize, hasTables } from "./edits.ts";
import { MdpDiagram } from "./MdpDiagram.tsx";
import { MdpTables, maxEditableSize } from "./MdpTables.tsx";

addStyles(styles);

export function MdpForm({ kind, environment }: FormProps) {
  const validatedExperiment = useLab().validated.value;
  const tables = hasTables(environment) ? environment : undefined;
  const mdpSize = tables && getMdpSize(tables);
  const hasCells =
    mdpSize !== undefined &&
    mdpSize.states <= maxEditableSize.states &&
    mdpSize.actions <= maxEditableSize.actions;
  const getParameters = (isTable: boolean) =>
    kind.parameters.filter(({ type }) => (type === "table") === isTable);
  return (
    <>
      {validatedExperiment?.experiment.environment.kind === kind.kind && (
        <MdpDiagram validated={validatedExperiment} />
      )}
      {tables && hasCells && <MdpTables tables={tables} />}
      {getParameters(true).length > 0 && (
        <AdvancedSettings summary="The tables as text" isUsed={!hasCells}>
          <Fields path={["environment"]} parameters={getParameters(true)} withHelp />
        </AdvancedSettings>
      )}
      <Fields path={["environment"]} parameters={getParameters(false)} />
    </>
  );
}
