import { computed } from "@preact/signals";
import { builtAddress, isLocalAddress, parseWebAddress } from "../../engine/link/public-address.ts";
import { createStoredSignal } from "../../ui/stored-signal.ts";
import { embeddedContentId } from "./markup.ts";

const storedAddress = createStoredSignal("public-address");

export function getPageUrl(): string {
  return location.href.split("#")[0] ?? "";
}

/** Base URL of links and snippets: this page, unless it is local and a public URL is known. */
export const shareBaseUrl = computed(() => {
  if (!isLocalAddress(getPageUrl())) return getPageUrl();
  const metaUrl = document.querySelector<HTMLMetaElement>('meta[name="regret-lab-base"]')?.content;
  return (
    parseWebAddress(storedAddress.value) ??
    parseWebAddress(metaUrl ?? "") ??
    builtAddress ??
    getPageUrl()
  );
});

/**
 * Base URL of the lessons and the manual, if any. A self-contained page has neither at its own URL.
 */
export function getSiteUrl(): string | undefined {
  if (!document.querySelector(`script#${embeddedContentId}`)) return getPageUrl();
  return shareBaseUrl.value === getPageUrl() ? undefined : shareBaseUrl.value;
}

/** If the lab has a local URL, shows a notice and an input for its public URL, which is stored. */
export function PublicAddress({ hasSelfContainedPage = true }) {
  if (!isLocalAddress(getPageUrl())) return null;
  const isKnown = !isLocalAddress(shareBaseUrl.value);
  const isInvalid = storedAddress.value.trim() !== "" && !parseWebAddress(storedAddress.value);
  return (
    <div class="notice stack">
      <p>
        This lab is running{" "}
        {location.protocol === "file:" ? "from a file" : "on localhost or a private network"}.{" "}
        {isKnown
          ? "Links and snippets use its public address instead, so that they open for students."
          : `Students cannot open its links. Enter the address where the lab is published${hasSelfContainedPage ? ", or give them the self-contained page" : ""}.`}
      </p>
      <label class="row nowrap">
        <span>Public address</span>
        <input
          type="text"
          inputMode="url"
          placeholder={isKnown ? shareBaseUrl.value : "https://example.org/lab/"}
          value={storedAddress.value}
          aria-invalid={isInvalid}
          onInput={(event) => (storedAddress.value = event.currentTarget.value)}
        />
      </label>
      {isInvalid && <p class="message">Must be a whole address, starting with https://.</p>}
    </div>
  );
}
