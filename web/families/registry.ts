// Registry of all families. Through "imports" in package.json, #family/NAME resolves to
// NAME/page.ts in a browser, and in Node to NAME/family.ts, which has no components.

import contextual from "#family/contextual";
import control from "#family/control";
import finite from "#family/finite";
import linear from "#family/linear";
import mdp from "#family/mdp";
import online from "#family/online";
import semibandit from "#family/semibandit";
import structured from "#family/structured";
import { prose } from "#generated/prose.ts";
import { catalogue } from "../engine/catalogue/lookup.ts";
import { replaceProse } from "../engine/catalogue/prose.ts";
import type { CustomCodeInterface, Starter } from "./shared/family.ts";
import type { FamilyPage } from "./shared/page.ts";

// Every module that renders a form imports this one, so the catalogue's text is restored here.
replaceProse(catalogue, (path) => prose[path] ?? "");

const families: FamilyPage[] = [
  finite,
  structured,
  contextual,
  linear,
  control,
  online,
  semibandit,
  mdp,
];

const mergeFamilies = <Key extends keyof FamilyPage>(key: Key): NonNullable<FamilyPage[Key]> =>
  Object.assign({}, ...families.map((family) => family[key]));

const starters = mergeFamilies("starters");
export const customCode = mergeFamilies("customCode");
export const policyRequirements = mergeFamilies("needs");
export const purposes = mergeFamilies("purposes");
export const forms = mergeFamilies("forms");
export const views = mergeFamilies("views");

export function getStarter(kind: string): Starter {
  const starter = starters[kind];
  if (!starter) throw new Error(`The environment "${kind}" has no starter`);
  return starter;
}

/** `family` is that of a "custom" policy in the catalogue. */
export function getCustomCodeInterface(family: string): CustomCodeInterface {
  const codeInterface = customCode[family];
  if (!codeInterface) throw new Error(`The family "${family}" declares no customCode interface`);
  return codeInterface;
}
