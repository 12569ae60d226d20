import temml from "temml";

/** Converts TeX to MathML. Commands that create links, images or styles are rejected. */
export function typesetTex(tex: string): string {
  return (
    temml
      .renderToString(tex, { throwOnError: true, wrap: "none", trust: false, maxSize: [20, 400] })
      // Without a strut, the bar of a root touches a short letter, and its sign hangs below the line.
      .replaceAll("<msqrt>", '<msqrt><mspace height="0.8em"></mspace>')
  );
}
