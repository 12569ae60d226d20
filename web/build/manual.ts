// The manual as static pages: the README, docs/, and each policy's source.

import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { Marked } from "marked";
import fonts from "#generated/fonts.ts";
import { repositoryRoot } from "../../wasm/process.ts";
import { toAnchor } from "../apps/lessons/markdown.ts";
import { catalogue } from "../engine/catalogue/lookup.ts";
import type { PolicyKind } from "../engine/catalogue/types.ts";
import {
  getPolicyPageUrls,
  getPolicySlug,
  getSourcePageUrl,
  manualPage,
} from "../engine/link/site-pages.ts";
import { escapeHtml } from "../panels/share/markup.ts";
import { typesetTex } from "../ui/typeset.ts";
import { bundleText } from "./bundle.ts";
import { readText } from "./files.ts";
import { createMathFont } from "./fonts.ts";

/**
 * Renders links to the policy's pages other than `currentPage`, relative to the manual's directory.
 */
function renderPolicyLinks(policy: PolicyKind, currentPage: string): string {
  const links = Object.entries(getPolicyPageUrls(policy))
    .filter(([, pageUrl]) => !pageUrl.startsWith(currentPage))
    .map(
      ([linkText, pageUrl]) =>
        `<a href="../${escapeHtml(pageUrl.replace(/^#/, "index.html#"))}">${linkText}</a>`,
    );
  return `<p class="links">${links.join(" ")}</p>`;
}

function renderMarkdown(text: string): string {
  let family = "";
  const usedIds = new Set<string>();
  const marked = new Marked({
    extensions: [
      {
        name: "math",
        level: "inline",
        start: (source) => source.indexOf("$"),
        tokenizer(source) {
          const match = /^\$`([^`]+)`\$|^\$(?!\s)([^$\n]+)(?<!\s)\$(?!\d)/.exec(source);
          return match ? { type: "math", raw: match[0], tex: match[1] ?? match[2] } : undefined;
        },
        renderer: ({ raw, tex }) => typesetTex(raw[1] === "`" ? `\\displaystyle ${tex}` : tex),
      },
    ],
    renderer: {
      heading({ depth, text, tokens }) {
        if (depth === 2) family = /^Policies: (\w+)/.exec(text)?.[1] ?? "";
        const kind = /^`(.+?)`/.exec(text)?.[1];
        const policy = catalogue.policies.find(
          (entry) => entry.family === family && entry.kind === kind,
        );
        let id = policy ? getPolicySlug(policy) : toAnchor(text);
        while (usedIds.has(id)) id += "-1";
        usedIds.add(id);
        const linksHtml = policy ? renderPolicyLinks(policy, "manual/catalogue") : "";
        return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>${linksHtml}\n`;
      },
      // Links to other repository files become plain text, since the site does not include those
      // files.
      link({ href, tokens }) {
        const linkText = this.parser.parseInline(tokens);
        const [, pageName, anchor = ""] =
          /^(?:docs\/|\.\.\/(?=README))?([\w-]+)\.md(#.*)?$/.exec(href) ?? [];
        if (pageName && pageName !== "CHANGELOG")
          return `<a href="${pageName === "README" ? "index" : pageName}.html${anchor}">${linkText}</a>`;
        return /^(#|https:)/.test(href)
          ? `<a href="${escapeHtml(href)}">${linkText}</a>`
          : linkText;
      },
      image: () => "",
    },
  });
  // Elements that scroll horizontally must be keyboard-focusable.
  return marked
    .parse(text, { async: false })
    .replace(/<table>.*?<\/table>/gs, '<div class="wide" tabindex="0">$&</div>')
    .replaceAll("<pre>", '<pre tabindex="0">')
    .replaceAll("<th></th>", "<td></td>");
}

const policySourceFiles = readdirSync(join(repositoryRoot, "core/families"), {
  recursive: true,
  encoding: "utf8",
})
  .map((relativePath) => `core/families/${relativePath.replaceAll("\\", "/")}`)
  .filter((sourcePath) => /\/policies\/.+\.cpp$/.test(sourcePath))
  .sort();

/** Returns the file that declares the policy. Some families are in another family's directory. */
function findPolicySource({ family, kind }: PolicyKind): string {
  const familySourcePath = policySourceFiles.find((sourcePath) =>
    sourcePath.startsWith(`core/families/${family}/`),
  );
  const directory = posix.dirname(
    familySourcePath ?? policySourceFiles.find((sourcePath) => sourcePath.includes(family)) ?? "",
  );
  const directoryFiles = policySourceFiles.filter((sourcePath) => sourcePath.startsWith(directory));
  const policySourcePath =
    directoryFiles.find((sourcePath) => sourcePath.endsWith(`/${kind.replaceAll("-", "_")}.cpp`)) ??
    [...directoryFiles, ...policySourceFiles].find((sourcePath) =>
      readText(sourcePath).includes(`"${kind}"`),
    );
  if (!policySourcePath) throw new Error(`No file in core/families/*/policies/ declares "${kind}"`);
  return policySourcePath;
}

function renderSourceHtml(policy: PolicyKind): string {
  const sourcePath = findPolicySource(policy);
  const htmlLines = readText(sourcePath)
    .split("\n")
    .map((line) => line.split(/(?<=^|\s)(?=\/\/ )/, 2).map(escapeHtml))
    .map(([code = "", comment]) =>
      code.startsWith("//")
        ? `<i>${code}${comment ?? ""}</i>`
        : code + (comment ? `<i>${comment}</i>` : ""),
    );
  return `<h1>${escapeHtml(policy.title)}</h1>${renderPolicyLinks(policy, getSourcePageUrl(policy))}
<p><code>${sourcePath}</code>, as it was compiled into this site. The
<a href="architecture.html#add-a-policy">architecture</a> explains its members.</p>
<pre tabindex="0"><code>${htmlLines.join("\n")}</code></pre>`;
}

const renderPage = (title: string, navigationHtml: string, bodyHtml: string) => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${escapeHtml(title)} · Regret Lab</title>
${/<link rel="icon".*>/.exec(readText("web/apps/lab/index.html"))}
<link rel="stylesheet" href="manual.css">
</head>
<body>
<header><a href="index.html"><b>Regret Lab manual</b></a><a href="../index.html#lessons">Lessons</a><a href="../index.html#">Lab</a></header>
<main>
${bodyHtml}</main>
<nav aria-label="Pages">${navigationHtml}</nav>
</body>
</html>
`;

/** Returns the manual's files, keyed by path in the site. */
export async function buildManualFiles(): Promise<Map<string, string>> {
  const readmeText = readText("README.md");
  // Pages are sorted in the order of the README's table.
  const getSortKey = (fileName: string) => readmeText.lastIndexOf(`(docs/${fileName}`) >>> 0;
  const pages = [
    { file: manualPage, title: "Overview", text: readmeText },
    ...readdirSync(join(repositoryRoot, "docs"))
      .filter((fileName) => fileName.endsWith(".md"))
      .sort((a, b) => getSortKey(a) - getSortKey(b) || a.localeCompare(b))
      .map((fileName) => {
        const text = readText(`docs/${fileName}`);
        const title = /^# (.+)/.exec(text)?.[1] ?? fileName;
        return { file: `manual/${fileName.replace(/md$/, "html")}`, title, text };
      }),
  ];
  const renderContents = (currentPage: string) =>
    pages
      .map(
        ({ file, title }) =>
          `<a href="../${file}"${file === currentPage ? ' aria-current="page"' : ""}>${escapeHtml(title)}</a>`,
      )
      .join("\n");
  const files = new Map([
    ...pages.map(
      ({ file, title, text }) =>
        [file, renderPage(title, renderContents(file), renderMarkdown(text))] as const,
    ),
    ...catalogue.policies.map(
      (policy) =>
        [
          getSourcePageUrl(policy),
          renderPage(policy.title, renderContents(""), renderSourceHtml(policy)),
        ] as const,
    ),
  ]);
  const fontFaceRules = [
    ...fonts,
    await createMathFont("Regret Lab Math", [...files.values()].join("")),
  ].map(
    ({ family, weight, data }) =>
      `@font-face{font-family:"${family}";font-weight:${weight};src:url(data:font/woff2;base64,${data})}`,
  );
  return files.set(
    "manual/manual.css",
    (await bundleText("web/ui/styles/manual.css")) + fontFaceRules.join(""),
  );
}
