import { useEffect, useState } from "preact/hooks";
import { makeLink, maxUrlLength } from "../../engine/link/link.ts";
import type { View } from "../../engine/link/view.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";

export type LinkState = { url: string } | { error: string };

const tooLongMessage =
  "This experiment's link is too long for a browser's address. Share it as a file, or as a self-contained page.";

/** The link to `experiment`; undefined until the first link has been compressed. */
export function useLink(
  baseUrl: string,
  experiment: object | undefined,
  view: View,
  checksUrlLength = true,
): LinkState | undefined {
  const [link, setLink] = useState<LinkState>();
  useEffect(() => {
    let isCurrent = true;
    if (experiment) {
      makeLink(baseUrl, experiment, view)
        .then(
          // Reserve 200 characters for a figure's options.
          (url) =>
            checksUrlLength && url.length + 200 > maxUrlLength
              ? { error: tooLongMessage }
              : { url },
          (error) => ({ error: getErrorMessage(error) }),
        )
        .then((state) => isCurrent && setLink(state));
    }
    return () => {
      isCurrent = false;
    };
  }, [baseUrl, experiment, view, checksUrlLength]);
  return link;
}
