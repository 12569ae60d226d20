import type { ComponentType } from "preact";
import type { Frame, FrameOf } from "#generated/results.ts";
import type { EnvironmentKind } from "../../engine/catalogue/types.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import type { KindEntry } from "../../state/draft.ts";
import type { Family } from "./family.ts";

export interface FormProps {
  kind: EnvironmentKind;
  environment: KindEntry;
}

export interface ViewProps<F extends Frame = Frame> {
  frame: F;
  validated: ValidatedExperiment;
  colour: string;
  showsTruth: boolean;
}

/** A family with its UI components. */
export interface FamilyPage extends Family {
  /** Keyed by environment kind. An unlisted kind uses PlainForm. */
  forms?: Record<string, ComponentType<FormProps>>;
  views: { [View in Frame["view"]]?: ComponentType<ViewProps<FrameOf<View>>> };
}
