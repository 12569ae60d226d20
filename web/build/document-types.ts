// The TypeScript type of an experiment document, from the catalogue.
import type { Catalogue, Kind, Parameter } from "../engine/catalogue/types.ts";

function formatValueType(parameter: Parameter): string {
  const formatters: Record<Parameter["type"], () => string> = {
    number: () => "number",
    integer: () => "number",
    flag: () => "boolean",
    choice: () => (parameter.choices ?? []).map((choice) => JSON.stringify(choice)).join(" | "),
    text: () => "string",
    code: () => "string",
    namedNumbers: () => "Record<string, number>",
    perArm: () => "number | number[]",
    numbers: () => (parameter.kinds ? `number[] | ${formatUnion(parameter.kinds)}` : "number[]"),
    texts: () => "string[]",
    table: () => "number[][]",
    object: () => `{\n${formatMembers(parameter.fields ?? [])}}`,
    kind: () => formatUnion(parameter.kinds ?? []),
  };
  return formatters[parameter.type]() + (parameter.auto === undefined ? "" : ' | "auto"');
}

function formatMembers(parameters: Parameter[]): string {
  const formatMember = (parameter: Parameter) => {
    const isRequired = parameter.required && parameter.when === undefined;
    return `/** ${parameter.help} */\n${parameter.key}${isRequired ? "" : "?"}: ${formatValueType(parameter)};\n`;
  };
  return parameters.map(formatMember).join("");
}

function formatUnion(kinds: Kind[], sharedParameters: Parameter[] = []): string {
  return kinds
    .map(
      ({ kind, parameters }) =>
        `{\nkind: "${kind}";\n${formatMembers([...parameters, ...sharedParameters])}}`,
    )
    .join(" | ");
}

export function generateDocumentTypes(catalogue: Catalogue): string {
  return `export type Environment = ${formatUnion(catalogue.environments)};

export type Policy = ${formatUnion(catalogue.policies, [catalogue.label])};

export type Variable = {
${formatMembers(catalogue.variable)}};

export type Experiment = {
format?: ${catalogue.format};
environment: Environment;
policies: Policy[];
/** Repeats the experiment along one axis, or two. */
sweep?: { x: Variable | Variable[]; y?: Variable | Variable[] };
/** The page's view settings. They do not affect the results. */
view?: Partial<import("../../web/engine/link/view.ts").View>;
${formatMembers(catalogue.document)}};
`;
}
