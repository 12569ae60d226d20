import { useContext } from "preact/hooks";
import type { PolicyKind } from "../../engine/catalogue/types.ts";
import { getPolicyPageUrls } from "../../engine/link/site-pages.ts";
import { SiteContext } from "../../state/context.ts";

export function PolicyLinks({ kind }: { kind: PolicyKind }) {
  const siteUrl = useContext(SiteContext);
  if (siteUrl === undefined) return null;
  return (
    <p class="row policy-links">
      {Object.entries(getPolicyPageUrls(kind)).map(([text, pageUrl]) => (
        <a key={text} href={new URL(pageUrl, siteUrl).href} target="_blank" rel="noopener">
          {text}
        </a>
      ))}
    </p>
  );
}
