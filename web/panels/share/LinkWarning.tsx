import { safeLinkLength } from "../../engine/link/link.ts";
import { formatCount } from "../../ui/format.ts";
import type { LinkState } from "./use-link.ts";

export function LinkWarning({ link }: { link: LinkState }) {
  if ("error" in link) return <p class="notice">{link.error}</p>;
  if (link.url.length <= safeLinkLength) return null;
  return (
    <p class="notice">
      This link has {formatCount(link.url.length)} characters, so chat and mail programs may cut it.
      A file is safer.
    </p>
  );
}
