// The core's declarations, as core/catalogue/describe.cpp writes them.

export interface Parameter {
  key: string;
  label: string;
  type:
    | "number"
    | "integer"
    | "flag"
    | "choice"
    | "text"
    | "perArm"
    | "numbers"
    | "texts"
    | "table"
    | "object"
    | "kind"
    | "code"
    | "namedNumbers";
  help: string;
  required: boolean;
  default?: number | boolean | string;
  /** The meaning of "auto", if that value is allowed. */
  auto?: string;
  range?: [number, number];
  slider?: [number, number];
  /** The environment trait that the parameter requires. */
  when?: string;
  choices?: string[];
  fields?: Parameter[];
  kinds?: Kind[];
}

export interface Formula {
  /** Empty in the page, which uses `mathml`. */
  tex: string;
  /** Typeset by the build. */
  mathml?: string;
  /** The formula scores each arm, and the arm with the highest score is played. */
  isScore?: boolean;
  /** The indices of the family's symbols that the formula uses. Computed by the build. */
  symbols?: number[];
  when?: string;
}

export interface Kind {
  kind: string;
  title: string;
  summary: string;
  source: string;
  /**
   * Empty in the page, which loads the formulas and the families' symbols from
   * #generated/formulas.ts.
   */
  formulas: Formula[];
  parameters: Parameter[];
  needs?: string;
  /** The structure that a specialised policy is designed for. */
  structure?: string;
  /** The menu heading under which the kind is listed. */
  group?: string;
}

export interface EnvironmentKind extends Kind {
  traits: string[];
  families: string[];
}

export interface PolicyKind extends Kind {
  family: string;
}

export interface Family {
  name: string;
  /** The menu heading of this family's policies on another family's environments. */
  guestGroup: string;
  /** The time for one unit of relative cost, on one CPU core. */
  nanoseconds: number;
  symbols: (Pick<Formula, "tex" | "mathml"> & { meaning: string })[];
}

export interface MeasureKind {
  name: string;
  title: string;
  /**
   * A "count" is a number of rounds, so its rate is a fraction. An "event" occurs at most once per
   * run.
   */
  unit: "amount" | "count" | "event" | "level" | "indicator";
}

/** As core/catalogue/frame.hpp describes it. */
export type FrameType =
  | "number"
  | "flag"
  | "text"
  | { choices: string[] }
  | { typeName: string }
  | { optional: FrameType }
  | { anyOf: FrameType[] }
  | { items: FrameType; length?: number }
  | { fields: Record<string, FrameType> };

/** The result of get_boundary_types() in wasm/bindings.cpp. */
export interface BoundaryTypes {
  structs: Record<string, FrameType>;
  enums: Record<string, { choices: string[] }>;
  /** One struct for each family. */
  properties: { fields: Record<string, FrameType> }[];
  frames: FrameType[];
}

export interface Catalogue {
  families: Family[];
  measures: MeasureKind[];
  format: number;
  limits: { arms: number; policies: number; textLength: number };
  label: Parameter;
  document: Parameter[];
  /** The keys of one variable of a sweep. */
  variable: Parameter[];
  environments: EnvironmentKind[];
  policies: PolicyKind[];
}
