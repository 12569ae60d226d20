import { crossOriginStorageAttribute } from "../share/markup.ts";

/**
 * An exercise's iframe has `allow-same-origin`, so that it can store code. If the host page has the
 * lab's own origin, that token also exposes the host, so the frame removes it and reloads.
 * `frameElement` is null under a cross-origin host.
 */
export function restrictSameOriginFrame(): void {
  const frame = window.frameElement as HTMLIFrameElement | null;
  if (!frame?.hasAttribute(crossOriginStorageAttribute)) return;
  if (!frame.sandbox.contains("allow-same-origin")) return;
  frame.sandbox.remove("allow-same-origin");
  location.reload();
}
