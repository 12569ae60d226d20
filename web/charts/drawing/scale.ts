import type { Span } from "./marks.ts";

/** Maps values to pixels. `invert` maps pixels to values. */
export interface Scale {
  (value: number): number;
  invert(pixel: number): number;
  domain(): Span;
}

function createLinearMap([a, b]: Span, [c, d]: Span) {
  return (value: number) => {
    const fraction = a === b ? 0.5 : (value - a) / (b - a);
    return c * (1 - fraction) + d * fraction;
  };
}

/** A linear or logarithmic scale. A single-point domain maps to the middle of `range`. */
export function createScale(domain: Span, range: Span, isLog = false): Scale {
  const [transform, inverseTransform] = isLog ? [Math.log, Math.exp] : [Number, Number];
  const transformedDomain: Span = [transform(domain[0]), transform(domain[1])];
  const [toPixel, fromPixel] = [
    createLinearMap(transformedDomain, range),
    createLinearMap(range, transformedDomain),
  ];
  return Object.assign((value: number) => toPixel(transform(value)), {
    invert: (pixel: number) => inverseTransform(fromPixel(pixel)),
    domain: () => domain,
  });
}
