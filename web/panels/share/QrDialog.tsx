import { encode } from "uqr";
import styles from "#generated/styles/qr.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { formatCount } from "../../ui/format.ts";
import { addStyles } from "../../ui/styles.ts";
import { PublicAddress } from "./PublicAddress.tsx";
import type { LinkState } from "./use-link.ts";

addStyles(styles);

// Capacity of the largest QR code, at the lowest error correction level.
const maxBytes = 2953;

function QrCode({ address }: { address: string }) {
  if (address.length > maxBytes) {
    return (
      <p class="notice">
        This link has {formatCount(address.length)} characters, and a QR code holds{" "}
        {formatCount(maxBytes)}. Post the link or a file instead.
      </p>
    );
  }
  const { data, size } = encode(address, { ecc: "L", border: 4 });
  const modulePaths = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="A QR code of the link">
      <path d={modulePaths.join("")} />
    </svg>
  );
}

export function QrDialog({ link, onClose }: { link?: LinkState; onClose(): void }) {
  return (
    <Dialog title="Scan to open this" onClose={onClose}>
      {/* This element takes the focus, so that the next key is not typed into the address field. */}
      <div class="stack qr-holder" tabIndex={-1} autofocus>
        {link &&
          ("error" in link ? <p class="notice">{link.error}</p> : <QrCode address={link.url} />)}
        <PublicAddress />
      </div>
    </Dialog>
  );
}
