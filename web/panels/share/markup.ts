// Generates HTML snippets and self-contained pages. All user text is escaped here.
import { exerciseOptions, type FigureOptions, writeOptions } from "../../engine/link/options.ts";

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * A link that shows only the figure. The options come first, so that truncation is always detected.
 */
export function createFigureUrl(link: string, options: FigureOptions): string {
  return link.replace("#", () => `#${new URLSearchParams(writeOptions(options))}&`);
}

export function createIframeSnippet(
  link: string,
  options: FigureOptions,
  title: string,
  heightPx: number,
): string {
  return formatIframe(
    createFigureUrl(link, options),
    title,
    heightPx,
    options.controls.includes("policies"),
  );
}

export function formatIframe(
  url: string,
  title: string,
  heightPx: number,
  hasCode: boolean,
): string {
  // The frame has no storage, so it must be able to ask for confirmation before a reload discards
  // custom code.
  const modalsToken = hasCode ? " allow-modals" : "";
  const attributes = [
    `src="${escapeHtml(url).replaceAll("&#38;", "&amp;")}"`,
    `title="${escapeHtml(title)}"`,
    `width="100%" height="${heightPx}" style="border: 0" loading="lazy"`,
    // Pandoc's --embed-resources would inline the page without the link's fragment.
    'data-external="1"',
    `sandbox="allow-scripts allow-popups allow-popups-to-escape-sandbox allow-downloads${modalsToken}"`,
  ];
  return `<iframe ${attributes.join(" ")}></iframe>`;
}

/** Marks an iframe that keeps `allow-same-origin` only under a cross-origin host. */
export const crossOriginStorageAttribute = "data-cross-origin-storage";

/**
 * Unlike a figure's iframe, this iframe may use the lab's storage, so that code persists across a
 * reload.
 */
export function createExerciseSnippet(link: string, title: string): string {
  return createIframeSnippet(link, exerciseOptions, title, 640).replace(
    'sandbox="',
    `${crossOriginStorageAttribute} sandbox="allow-same-origin `,
  );
}

export function createElementSnippet(link: string, options: FigureOptions): string {
  const attributes = [["link", link], ...writeOptions(options)].map(
    ([key, value = ""]) => `${key}="${escapeHtml(value)}"`,
  );
  const scriptUrl = escapeHtml(new URL("regret-lab.js", link).href);
  return `<script src="${scriptUrl}" defer></script>\n<regret-lab ${attributes.join(" ")}></regret-lab>`;
}

/** The content that a self-contained page embeds instead of a link. */
export interface EmbeddedContent {
  experiment?: { title?: string };
  view?: object;
  /** Set instead of `experiment`, together with `title`. */
  lesson?: object;
  title?: string;
  /** If set, the page shows a figure, and otherwise the full lab. */
  options?: FigureOptions;
}

export const getContentTitle = (content: EmbeddedContent) =>
  content.title ?? content.experiment?.title;

export const embeddedContentId = "regret-lab-experiment";

/**
 * One HTML file that holds the lab's `script` and `content`. `baseUrl` is the public URL, if any.
 */
export function createSelfContainedPage(
  script: string,
  content: EmbeddedContent,
  baseUrl = "",
): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="regret-lab-base" content="${escapeHtml(baseUrl)}">
<title>${escapeHtml(getContentTitle(content) || "Regret Lab")}</title>
</head>
<body style="margin: 0">
<div id="regret-lab"></div>
<noscript>Regret Lab runs in your browser, and needs JavaScript.</noscript>
<script type="application/json" id="${embeddedContentId}">${JSON.stringify(content).replaceAll("<", "\\u003c")}</script>
<script data-page>${script}</script>
</body>
</html>
`;
}
