import { createContext } from "preact";
import type { Path } from "../../state/draft.ts";
import type { Lab } from "../../state/lab.ts";

export interface DataRequest {
  source?: File | string;
  /**
   * Purpose of the requesting field. If set, the environment's other settings are retained;
   * otherwise the import creates a new environment.
   */
  purpose?: string;
  /** Without `purpose`: the field that receives the raw table. */
  path?: Path;
}

/** Services that the enclosing editor, which imports every family, provides to its fields. */
export const FormContext = createContext<{
  setValue(lab: Lab, path: Path, value: unknown): void;
  importData?(request: DataRequest): void;
}>({ setValue: (lab, path, value) => lab.setValue(path, value) });
