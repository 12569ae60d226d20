/** Only for MathML that the build generated, never for user text. */
export function MathMl({ markup }: { markup: string }) {
  return <span dangerouslySetInnerHTML={{ __html: markup }} />;
}
