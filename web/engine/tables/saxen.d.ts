// Types for the part of saxen that workbook.ts uses, since the package includes none.
declare module "saxen" {
  type EntityDecoder = (text: string) => string;

  export class Parser {
    on(
      event: "openTag",
      handler: (
        name: string,
        getAttributes: () => Record<string, string>,
        decode: EntityDecoder,
      ) => void,
    ): this;
    on(event: "closeTag", handler: (name: string) => void): this;
    on(event: "text", handler: (text: string, decode: EntityDecoder) => void): this;
    write(xml: string): this;
    end(): void;
  }
}
