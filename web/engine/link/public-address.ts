// The public URL at which students can reach the lab.
import builtBase from "#generated/base.ts";
import { localAddress } from "./local-address.ts";

/** The public URL from REGRET_LAB_BASE at build time, if any. */
export const builtAddress = parseWebAddress(builtBase);

/** The default base URL for links. */
export const defaultAddress = builtAddress ?? localAddress;

/** Returns the normalised URL of a page, or undefined if `text` is not an http(s) URL. */
export function parseWebAddress(text: string): string | undefined {
  try {
    const url = new URL(text.trim());
    if (url.protocol !== "https:" && url.protocol !== "http:") return undefined;
    url.hash = "";
    if (!/\/$|\.html?$/i.test(url.pathname)) url.pathname += "/";
    return url.href;
  } catch {
    return undefined;
  }
}

/** True for a file, a loopback address or a private network address. */
export function isLocalAddress(address: string): boolean {
  const { protocol, hostname } = new URL(address);
  const localHostPattern = /(^|\.)(localhost|local)$|^\[::1\]$/;
  const privateIpPattern = /^(0|10|127|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))(\.\d+)+$/;
  return (
    !protocol.startsWith("http") ||
    localHostPattern.test(hostname) ||
    privateIpPattern.test(hostname)
  );
}
