import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Lab } from "./lab.ts";

export const LabContext = createContext<Lab | undefined>(undefined);

export function useLab(): Lab {
  const lab = useContext(LabContext);
  if (!lab) throw new Error("useLab() requires an enclosing LabContext provider");
  return lab;
}

/**
 * The URL of the site's front page, to which the manual's URLs are relative. An offline file may
 * have none.
 */
export const SiteContext = createContext<string | undefined>(undefined);
