// The TypeScript types of what the core returns, from its own descriptions of them.
import type { BoundaryTypes, FrameType, MeasureKind } from "../engine/catalogue/types.ts";

const formatLiteralUnion = (literals: string[]) =>
  literals.map((literal) => JSON.stringify(literal)).join(" | ");

function formatType(type: FrameType): string {
  if (typeof type === "string") return { number: "number", flag: "boolean", text: "string" }[type];
  if ("typeName" in type) return type.typeName;
  if ("choices" in type) return formatLiteralUnion(type.choices);
  if ("optional" in type) return formatType(type.optional);
  if ("anyOf" in type) return type.anyOf.map(formatType).join(" | ");
  if ("items" in type)
    return type.length
      ? `[${Array(type.length).fill(formatType(type.items))}]`
      : `(${formatType(type.items)})[]`;
  const members = Object.entries(type.fields).map(
    ([key, fieldType]) =>
      `${key}${typeof fieldType === "object" && "optional" in fieldType ? "?" : ""}: ${formatType(fieldType)};\n`,
  );
  return `{\n${members.join("")}}`;
}

/** Every family's fields, as optional ones. Throws if two families give one key different types. */
function mergeProperties(familyTypes: BoundaryTypes["properties"]): FrameType {
  const fields: Record<string, FrameType> = {};
  for (const [key, type] of familyTypes.flatMap((struct) => Object.entries(struct.fields))) {
    const previousType = fields[key];
    if (previousType && formatType(previousType) !== formatType(type))
      throw new Error(
        `Scenario property ${key} is both ${formatType(previousType)} and ${formatType(type)}`,
      );
    fields[key] = { optional: type };
  }
  return { fields };
}

/** For each C++ enumeration, a constant that maps its names to its values. */
export function generateEnums({ enums }: BoundaryTypes): string {
  return Object.entries(enums)
    .map(([name, { choices }]) => {
      const values = Object.fromEntries(choices.map((choice, index) => [choice, index]));
      return `export const ${name} = ${JSON.stringify(values)} as const;\n`;
    })
    .join("");
}

export function generateResultTypes(
  measures: MeasureKind[],
  { structs, properties, frames }: BoundaryTypes,
): string {
  const declarations = Object.entries({
    ScenarioProperties: mergeProperties(properties),
    ...structs,
  })
    .map(([name, type]) => `export interface ${name} ${formatType(type)}\n`)
    .join("\n");
  return `import type { Parameter } from "../../web/engine/catalogue/types.ts";
import type { Experiment } from "./document.ts";

/** A validated document, with its defaults filled in. */
export type FullExperiment = Experiment &
  Required<Pick<Experiment, "format" | "horizon" | "runs" | "seed">>;

// The C++ struct of the same name documents the keys of each.
${declarations}
export type MeasureName = ${formatLiteralUnion(measures.map(({ name }) => name))};

/** One round of one run. The structs in core/families/NAME/frame.hpp explain the keys. */
export type Frame = { round: number; primaryTotal: number } & (${frames.map(formatType).join(" | ")});

export type FrameOf<View extends Frame["view"]> = Extract<Frame, { view: View }>;
`;
}
