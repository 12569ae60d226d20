import { createHash } from "node:crypto";
import { lstat, mkdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { escapeHtml } from "../../panels/share/markup.ts";
import { printLine, removePartialFiles, writeFileAtomically } from "./files.ts";
import { sanitiseText } from "./terminal.ts";
import { UsageError } from "./usage-error.ts";

/**
 * Name of the manifest, which lists the digest of each written file so that a later run can
 * identify its files.
 */
const manifestName = ".regret-lab-site";
const withheldReason = 'no lesson links to it, and it is not among course.md\'s "assignments".';
const isCourseFile = (fileName: string) => /^(course|images-\w+)\.js$/.test(fileName);

/** The site's public URL and course title are stored as meta tags of index.html. */
const createMetaTagPattern = (name: string) =>
  new RegExp(`<meta name="regret-lab-${name}" content="[^"]*">`);
const formatMetaTag = (name: string, content: string) =>
  `<meta name="regret-lab-${name}" content="${escapeHtml(content)}">`;

/** Paths are relative to dist/, since this code runs from dist/cli/. */
const readDistFile = (fileName: string) =>
  readFile(new URL(`../${fileName}`, import.meta.url), "utf8");

const computeDigest = (text: string) => createHash("sha256").update(text).digest("hex");

function createForeignFileError(path: string): UsageError {
  return new UsageError(
    `${path} is not as this command wrote it, so nothing was changed. Move it, or choose another directory.`,
  );
}

/** Returns undefined if the file does not exist. */
async function readExistingFile(directory: string, fileName: string): Promise<string | undefined> {
  const [path, parentPath] = [join(directory, fileName), join(directory, dirname(fileName))];
  const parentStatus =
    dirname(fileName) === "." ? undefined : await lstat(parentPath).catch(() => undefined);
  if (parentStatus && !parentStatus.isDirectory()) throw createForeignFileError(parentPath);
  const fileStatus = await lstat(path).catch(() => undefined);
  if (fileStatus && !fileStatus.isFile()) throw createForeignFileError(path);
  return fileStatus && readFile(path, "utf8");
}

/**
 * Guesses whether a file without a manifest entry came from this command, as in a copy of dist/.
 */
function resemblesGeneratedFile(fileName: string, oldText: string, newText: string): boolean {
  const stripMetaTags = (text: string) =>
    text.replace(/\s*<meta name="regret-lab-\w+" content="[^"]*">/g, "");
  if (fileName === "index.html") return stripMetaTags(oldText) === stripMetaTags(newText);
  if (fileName.endsWith(".html")) return oldText.includes("<b>Regret Lab manual</b>");
  return oldText.startsWith(newText.slice(0, fileName.endsWith(".js") ? 31 : 44));
}

interface SiteSettings {
  base?: string;
  /** Directory of the lessons, or empty for no course. */
  lessons?: string;
}

/** Copies the built site into `directory`. An omitted setting keeps its previous value. */
export async function writeSite(directory: string, { base, lessons }: SiteSettings): Promise<void> {
  if ((await lstat(directory).catch(() => undefined))?.isFile())
    throw new UsageError(`${directory} is a file, and not a directory.`);
  const course = lessons
    ? await (await import("./course.ts")).buildCourseFiles(lessons)
    : undefined;
  const textsByFileName = new Map<string, string>();
  for (const fileName of JSON.parse(await readDistFile("site.json")))
    textsByFileName.set(fileName, await readDistFile(fileName));
  for (const [fileName, text] of course?.files ?? []) textsByFileName.set(fileName, text);

  const manifestText = await readExistingFile(directory, manifestName);
  const previousFileNames = new Set(manifestText?.match(/(?<=^\w+ {2})(manual\/)?[\w-]+\.\w+$/gm));
  const staleFileNames: string[] = [];
  for (const fileName of new Set([...textsByFileName.keys(), ...previousFileNames])) {
    const [newText, oldText] = [
      textsByFileName.get(fileName),
      await readExistingFile(directory, fileName),
    ];
    if (oldText === undefined || oldText === newText) continue;
    const isGenerated =
      manifestText?.includes(computeDigest(oldText)) ??
      resemblesGeneratedFile(fileName, oldText, newText ?? "");
    if (!isGenerated && newText !== undefined)
      throw createForeignFileError(join(directory, fileName));
    if (lessons === undefined && isCourseFile(fileName)) textsByFileName.set(fileName, oldText);
    else if (newText === undefined && isGenerated) staleFileNames.push(fileName);
  }
  const oldIndexHtml = await readExistingFile(directory, "index.html");
  const title = course ? course.title || "Lessons" : lessons;
  for (const [name, content] of Object.entries({ base, course: title })) {
    const metaTag =
      content === undefined
        ? oldIndexHtml?.match(createMetaTagPattern(name))?.[0]
        : formatMetaTag(name, content);
    if (metaTag)
      textsByFileName.set(
        "index.html",
        textsByFileName.get("index.html")?.replace(createMetaTagPattern(name), () => metaTag) ?? "",
      );
  }

  const digestLines = [...textsByFileName]
    .map(([fileName, text]) => `${computeDigest(text)}  ${fileName}\n`)
    .join("");
  await mkdir(join(directory, "manual"), { recursive: true });
  const isManaged = (fileName: string) =>
    textsByFileName.has(fileName) ||
    previousFileNames.has(fileName) ||
    isCourseFile(fileName) ||
    fileName === manifestName;
  await removePartialFiles(directory, isManaged);
  await removePartialFiles(join(directory, "manual"), (name) => isManaged(`manual/${name}`));
  // Until every file is written, each may be the old or the new version, so the manifest lists
  // both.
  if (manifestText !== undefined)
    await writeFileAtomically(join(directory, manifestName), manifestText + digestLines);
  for (const [fileName, text] of textsByFileName)
    await writeFileAtomically(join(directory, fileName), text);
  for (const fileName of staleFileNames) await rm(join(directory, fileName));
  await writeFileAtomically(join(directory, manifestName), digestLines);
  for (const path of course?.paths ?? []) await printLine(sanitiseText(`Published ${path}`));
  for (const path of course?.withheldPaths ?? [])
    await printLine(sanitiseText(`Did not publish ${path}: ${withheldReason}`));
  await printLine(`Wrote the site to ${directory}. Serve it from any static host, under any path.`);
}
