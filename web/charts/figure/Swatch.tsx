import type { ComponentChildren } from "preact";
import { boundStyle, getSeriesStyle } from "../drawing/series.ts";

export interface SwatchShape {
  /** SVG path data, centred on the origin. */
  path: string;
  colour: string;
  isFaint?: boolean;
  isOutline?: boolean;
}

function SwatchBox({ children }: { children: ComponentChildren }) {
  return (
    <svg class="swatch" viewBox="-13 -7 26 14" aria-hidden="true">
      {children}
    </svg>
  );
}

function LineSwatch({ colour, dash, symbol }: { colour: string; dash?: string; symbol?: string }) {
  return (
    <SwatchBox>
      <path
        d="M-13 0h26"
        stroke={colour}
        stroke-width="2"
        stroke-dasharray={dash}
        data-part={symbol && "key"}
      />
      {symbol && <path d={symbol} fill={colour} />}
    </SwatchBox>
  );
}

export function Swatch({ index }: { index: number }) {
  return <LineSwatch {...getSeriesStyle(index)} />;
}

export function BoundSwatch({ colour = boundStyle.colour, dash = boundStyle.dash }) {
  return <LineSwatch colour={colour} dash={dash} />;
}

export function ShapeSwatch({ path, colour, isFaint, isOutline }: SwatchShape) {
  return (
    <SwatchBox>
      {isOutline ? (
        <path d={path} fill="none" stroke={colour} stroke-width="1.3" />
      ) : (
        <path d={path} fill={colour} fill-opacity={isFaint ? 0.45 : 1} />
      )}
    </SwatchBox>
  );
}
