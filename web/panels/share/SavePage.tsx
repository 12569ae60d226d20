import { useState } from "preact/hooks";
import { isLocalAddress } from "../../engine/link/public-address.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { asRecord } from "../../engine/util/json-access.ts";
import type { ModuleLoader } from "../../engine/util/lazy-modules.ts";
import { downloadFile } from "../../ui/download.ts";
import { createSelfContainedPage, type EmbeddedContent, getContentTitle } from "./markup.ts";
import { shareBaseUrl } from "./PublicAddress.tsx";

declare const regretLabLoader: ModuleLoader;

interface Props {
  content: EmbeddedContent;
  /** The parsed form of `content`, if that holds unparsed text. */
  parsed?: object;
  label?: string;
  primary?: boolean;
}

/** Whether `value` holds a policy in Python, or an assignment, at any depth. */
function needsPython(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  const { language, checks } = asRecord(value);
  return language === "python" || Array.isArray(checks) || Object.values(value).some(needsPython);
}

/**
 * Saves one file with the whole lab, since even a figure links to it. Python is included only if
 * needed.
 */
export function SavePage({
  content,
  parsed = content,
  label = "Download a self-contained page",
  primary,
}: Props) {
  const [errorMessage, setErrorMessage] = useState("");
  async function savePage() {
    setErrorMessage("");
    const baseUrl = isLocalAddress(shareBaseUrl.value) ? "" : shareBaseUrl.value;
    const pageHtml = createSelfContainedPage(
      await regretLabLoader.source(needsPython(parsed)),
      content,
      baseUrl,
    );
    downloadFile(new Blob([pageHtml], { type: "text/html" }), getContentTitle(content), "html");
  }
  return (
    <>
      <button
        type="button"
        class={primary ? "primary" : undefined}
        onClick={() => savePage().catch((error) => setErrorMessage(getErrorMessage(error)))}
      >
        {label}
      </button>
      {errorMessage && (
        <p class="message" role="alert">
          The page was not saved: {errorMessage}.
        </p>
      )}
    </>
  );
}
