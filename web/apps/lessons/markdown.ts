// Markdown with $TeX$, $$displayed TeX$$, [[term]] and [[term|as written]]. The text is untrusted:
// raw HTML is escaped, and no external resource is loaded.

import { Lexer, Marked, Parser, type Token, type TokenizerAndRendererExtension } from "marked";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { formatCount } from "../../engine/util/text.ts";
import { escapeHtml } from "../../panels/share/markup.ts";
import { typesetTex } from "../../ui/typeset.ts";

export interface MarkdownContext {
  /** The glossary entry for `text`, if there is one. */
  findTerm(text: string): [name: string, definition: string] | undefined;
  /** The image `name` as a data URL. Throws if it is missing. */
  getImage(name: string): string;
  hasFile?(name: string): boolean;
  /** Called for each invalid fragment, which is then shown as source text. */
  onError(text: string, message: string): void;
}

const imageDataUrlPattern = /^data:image\/(png|jpeg|gif|webp|svg\+xml);base64,[\w+/=]*$/;

/** Prevents a line break between a button or formula and the punctuation that follows it. */
const attachPunctuation = (html: string, punctuation = "") =>
  punctuation ? `<span class="unbroken">${html}${punctuation}</span>` : html;

function renderFormula(tex: string, style = ""): string {
  // A macro would last only for this formula, and could expand exponentially.
  const macroMatch = /\\([egx]?def|(future)?let|(re)?newcommand|providecommand)(?![a-z])/i.exec(
    tex,
  );
  if (macroMatch) throw new Error(`a formula cannot define a macro, as ${macroMatch[0]} does`);
  try {
    return typesetTex(style + tex);
  } catch (error) {
    const [cause] = getErrorMessage(error).split(/ at (position|end of input)/);
    throw new Error(`the formula ${tex.trim().slice(0, 60)} cannot be set: ${cause?.trim()}`);
  }
}

// Focusable, since the formula may scroll horizontally and must be reachable by keyboard.
const renderDisplayFormula = ([tex = ""]: string[]) =>
  `<span class="display" tabindex="0">${renderFormula(tex, "\\displaystyle ")}</span>`;

/** Decodes percent escapes: "a%20b.png" becomes "a b.png", and "100%.png" is unchanged. */
const decodeFileName = (name: string) =>
  name.replace(/(%[\da-f]{2})+/gi, (escapes) => decodeURIComponent(escapes));

/** A heading's anchor, as GitHub generates it. */
export const toAnchor = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/** A link to another lesson's file opens that lesson. */
function resolveLinkTarget(href: string, hasFile = (_name: string) => true): string {
  const [, fileName, slug = ""] = /^(?:\.\/)?(([^/:#?]+)\.(?:md|json))(?:#.*)?$/i.exec(href) ?? [];
  if (fileName && !hasFile(decodeFileName(fileName)))
    throw new Error(`the link to ${fileName} leads to no file`);
  if (fileName) return `#lesson=${encodeURIComponent(decodeFileName(slug))}`;
  if (/^(https?|mailto):$/.test(new URL(href, "https://localhost/").protocol)) return href;
  throw new Error(`the link to ${href.slice(0, 60)} is not to a web page or a mail address`);
}

/** Parsing time can be quadratic in a paragraph's length. */
const maxParagraphLength = 5000;

export function createMarkdownRenderer({ findTerm, getImage, hasFile, onError }: MarkdownContext) {
  function renderOrReport(sourceText: string, renderHtml: () => string): string {
    try {
      return renderHtml();
    } catch (error) {
      onError(sourceText, getErrorMessage(error));
      return `<code class="fault">${escapeHtml(sourceText.slice(0, 200))}</code>`;
    }
  }

  const createExtension = (
    name: string,
    openingDelimiter: string | undefined,
    pattern: RegExp,
    renderHtml: (parts: string[]) => string,
  ): TokenizerAndRendererExtension => ({
    name,
    level: openingDelimiter ? "inline" : "block",
    start: (source) => (openingDelimiter ? source.indexOf(openingDelimiter) : undefined),
    tokenizer(source) {
      const match = pattern.exec(source);
      return match ? { type: name, raw: match[0], parts: match.slice(1) } : undefined;
    },
    renderer: ({ raw, parts }) => renderOrReport(raw, () => renderHtml(parts)),
  });

  function renderTermButton([termText = "", label = termText]: string[]): string {
    const entry = findTerm(termText.replace(/\s+/g, " "));
    if (!entry) throw new Error(`"${termText}" is not in the glossary`);
    const [name, definition] = entry.map(escapeHtml);
    return `<button type="button" class="term" data-term="${name}" data-definition="${definition}" aria-expanded="false">${escapeHtml(label)}</button>`;
  }

  function resolveImageSource(href: string): string {
    if (/^(https?:)?\/\//i.test(href))
      throw new Error(`the image ${href} is on another site; put a copy beside the lesson`);
    const dataUrl = href.startsWith("data:") ? href : getImage(decodeFileName(href));
    if (imageDataUrlPattern.test(dataUrl)) return dataUrl;
    throw new Error(`the image ${href.slice(0, 60)} is not a PNG, JPEG, GIF, WebP or SVG`);
  }

  const marked = new Marked({
    async: false,
    extensions: [
      // As in Pandoc, so that "$5 or $10" is not a formula.
      createExtension(
        "math",
        "$",
        /^\$(?!\s)((?:[^$\\]|\\.)+)(?<!\s)\$(?!\d)([.,;:?)]*)/s,
        (parts) => attachPunctuation(renderFormula(parts[0] ?? ""), parts[1]),
      ),
      createExtension("display", "$$", /^\$\$((?:[^$\\]|\\.)+)\$\$/s, renderDisplayFormula),
      // Parsed as a block, since a formula's lines may start like a list item or a heading.
      createExtension(
        "displayBlock",
        undefined,
        /^\$\$((?:[^$\\]|\\.)+)\$\$ *(?:\n\n+|\n?$)/s,
        (parts) => `<p>${renderDisplayFormula(parts)}</p>\n`,
      ),
      createExtension(
        "term",
        "[[",
        /^\[\[([^\]|]+)(?:\|([^\]]+))?\]\]((?:'s)?[.,;:?)]*)/,
        (parts) => attachPunctuation(renderTermButton(parts), parts[2]),
      ),
    ],
    // Disables raw HTML.
    tokenizer: { html: () => undefined, tag: () => undefined },
    renderer: {
      link({ raw, href, tokens }) {
        const labelHtml = this.parser.parseInline(tokens);
        return renderOrReport(
          raw,
          () =>
            `<a href="${escapeHtml(resolveLinkTarget(href, hasFile))}" rel="noreferrer">${labelHtml}</a>`,
        );
      },
      image: ({ raw, href, text }) =>
        renderOrReport(
          raw,
          () => `<img src="${resolveImageSource(href)}" alt="${escapeHtml(text)}">`,
        ),
      checkbox: ({ checked: isChecked }) => (isChecked ? "☑ " : "☐ "),
    },
  });

  class BoundedLexer extends Lexer {
    override inlineTokens(source: string, tokens: Token[] = []): Token[] {
      if (source.replace(/data:image[\w+/;,=]+/g, "").length <= maxParagraphLength)
        return super.inlineTokens(source, tokens);
      const prefix = source.slice(0, 40).split("\n")[0] ?? "";
      onError(
        prefix,
        `this paragraph is longer than the limit of ${formatCount(maxParagraphLength)} characters`,
      );
      tokens.push({ type: "text", raw: source, text: source });
      return tokens;
    }
  }

  const { defaults } = marked;
  return {
    tokenise: (text: string) => new BoundedLexer(defaults).lex(text),
    block: (token: Token) => marked.parser([token], defaults),
    renderInline: (text: string) =>
      Parser.parseInline(new BoundedLexer(defaults).inlineTokens(text), defaults),
  };
}
