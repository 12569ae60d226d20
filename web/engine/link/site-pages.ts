// URLs within the site, relative to its front page.
import type { PolicyKind } from "../catalogue/types.ts";

type PolicyIdentifier = Pick<PolicyKind, "family" | "kind">;

export const manualPage = "manual/index.html";
export const getPolicySlug = ({ family, kind }: PolicyIdentifier) => `${family}-${kind}`;
export const getSourcePageUrl = (policy: PolicyIdentifier) =>
  `manual/${getPolicySlug(policy)}.html`;

/** Returns the URLs of the policy's pages, keyed by link text. */
export function getPolicyPageUrls(policy: PolicyIdentifier): Record<string, string> {
  return {
    "Catalogue entry": `manual/catalogue.html#${getPolicySlug(policy)}`,
    "Source code": getSourcePageUrl(policy),
    "Its lessons": `#lessons&policy=${getPolicySlug(policy)}`,
  };
}
