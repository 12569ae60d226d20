// docs/catalogue.md, from the catalogue.
import type { Catalogue, Kind, Parameter } from "../engine/catalogue/types.ts";

const formatCode = (value: unknown) => `\`${JSON.stringify(value)}\``;
const formatLimit = (value: number) =>
  value !== 0 && /^-?1e/.test(value.toExponential()) && Math.abs(Math.log10(Math.abs(value))) > 4
    ? value.toExponential().replace("e+", "e")
    : String(value);

function describeValues({ type, range, choices, kinds }: Parameter): string {
  const rangeText = range ? ` from ${formatLimit(range[0])} to ${formatLimit(range[1])}` : "";
  const kindListText = kinds?.map(({ kind }) => formatCode(kind)).join(", ");
  return {
    number: `a number${rangeText}`,
    integer: `a whole number${rangeText}`,
    flag: "`true` or `false`",
    choice: choices?.map(formatCode).join(", ") ?? "",
    text: "text",
    code: "[JavaScript or Python](own-policy.md)",
    namedNumbers: "an object of numbers",
    perArm: `a number${rangeText}, or one for each arm`,
    numbers: `a list of numbers${rangeText}${kinds ? `; or an object of kind ${kindListText}` : ""}`,
    texts: "a list of texts",
    table: `rows of numbers${rangeText}`,
    object: "an object",
    kind: `an object of kind ${kindListText}`,
  }[type];
}

function formatRows(parameter: Parameter, prefix: string): string[] {
  const key = prefix + parameter.key;
  const noDefaultText = parameter.required ? "required" : "";
  const defaultText = parameter.type === "code" ? "plays at random" : formatCode(parameter.default);
  const defaultCell = parameter.default === undefined ? noDefaultText : defaultText;
  const cells = [
    `\`${key}\``,
    describeValues(parameter),
    defaultCell + (parameter.default === "auto" ? `: ${parameter.auto}` : ""),
    parameter.help +
      (parameter.auto && parameter.default !== "auto" ? ` \`"auto"\` is ${parameter.auto}.` : "") +
      (parameter.when ? ` Only with the trait \`${parameter.when}\`.` : ""),
  ];
  return [
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`,
    ...(parameter.fields ?? []).flatMap((field) => formatRows(field, `${key}.`)),
    ...(parameter.kinds ?? []).flatMap(({ kind, parameters }) =>
      parameters.flatMap((field) => formatRows(field, `${key}(${kind}).`)),
    ),
  ];
}

function formatTable(parameters: Parameter[]): string {
  if (parameters.length === 0) return "";
  return [
    "| Key | Values | Default | Meaning |",
    "|---|---|---|---|",
    ...parameters.flatMap((parameter) => formatRows(parameter, "")),
  ].join("\n");
}

function formatSection(kind: Kind, note = ""): string[] {
  return [
    `### \`${kind.kind}\`: ${kind.title.replaceAll("*", "\\*")}`,
    [
      kind.summary,
      kind.source && `After ${kind.source}.`,
      kind.needs && `Needs the trait \`${kind.needs}\`.`,
      note,
    ]
      .filter(Boolean)
      .join(" "),
    kind.formulas.map(({ tex, when }) => `- ${when ? `\`${when}\`: ` : ""}$\`${tex}\`$`).join("\n"),
    formatTable(kind.parameters),
  ];
}

export function generateReferencePage({
  document,
  environments,
  policies,
  label,
  variable,
}: Catalogue): string {
  const familyNames = [...new Set(policies.map(({ family }) => family))];
  const formatList = (names: string[]) => names.map((name) => `\`${name}\``).join(", ") || "none";
  const blocks = [
    "# Catalogue",
    "`npm run build` writes this page from the declarations in `core/`. Edit those, not this page.",
    "In formulas, $n$ is the horizon, $t$ the current round and $k$ the number of arms. Arm $a$ has " +
      "$T_a$ earlier pulls, with average $\\hat\\mu_a$. $\\ln_+ x = \\max(0, \\ln x)$. A policy with an " +
      "index tries every arm once, then plays the highest index. The trait `bounded` means that " +
      "rewards lie in [0, 1].",
    "## Document",
    formatTable(document),
    "Every policy also takes:",
    formatTable([label]),
    "Each variable of a [sweep](studies.md#sweeps) takes:",
    formatTable(variable),
    "## Environments",
    ...environments.flatMap((kind) =>
      formatSection(
        kind,
        `Traits: ${formatList(kind.traits)}. Policies: ${formatList(kind.families)}.`,
      ),
    ),
    ...familyNames.flatMap((familyName) => [
      `## Policies: ${familyName}`,
      ...policies
        .filter(({ family }) => family === familyName)
        .flatMap((kind) => formatSection(kind)),
    ]),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
