// Lists the files of a directory or zip archive. Contents are read on demand, and never extracted.
import { isUtf8 } from "node:buffer";
import { lstat, readdir, readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import yauzl from "yauzl";
import { DocumentError, getErrorMessage } from "../../../engine/util/errors.ts";
import { formatCount } from "../../../engine/util/text.ts";
import { InputError } from "../usage-error.ts";

export interface ExportFile {
  /** Relative to the export, with no "." or ".." segment. A directory's path ends with "/". */
  path: string;
  /** In bytes. `read()` rejects if an archive's entry expands to another size. */
  size: number;
  read(): Promise<Buffer>;
}

const maxArchiveEntries = 200_000;
const utf8NameFlag = 0x800;
const [fileTypeMask, symbolicLinkType] = [0o170000, 0o120000];

// Hidden files, and the output of archivers, package managers and Python. Moodle starts a
// directory's name with the student's, which is "." for some students who have a single name.
const ignoredNamePattern =
  /^(\._|\.(?!.*_assignsubmission_)|(__MACOSX|__pycache__|node_modules|site-packages|Thumbs\.db|desktop\.ini)$)/;

const createRejectingReader = (reason: string) => () =>
  Promise.reject(new DocumentError("", reason));
const rejectSymbolicLink = createRejectingReader(
  "is a symbolic link or a device, which is not followed",
);
const sortByPath = (files: ExportFile[]) => files.sort((a, b) => (a.path < b.path ? -1 : 1));

async function listDirectory(rootDirectory: string, prefix = ""): Promise<ExportFile[]> {
  const fileLists: ExportFile[][] = [];
  for (const name of await readdir(join(rootDirectory, prefix))) {
    if (ignoredNamePattern.test(name)) continue;
    const path = prefix + name;
    const fileStatus = await lstat(join(rootDirectory, path));
    const read = fileStatus.isFile()
      ? () => readFile(join(rootDirectory, path))
      : rejectSymbolicLink;
    if (fileStatus.isDirectory())
      fileLists.push(
        [{ path: `${path}/`, size: 0, read }],
        await listDirectory(rootDirectory, `${path}/`),
      );
    else fileLists.push([{ path, size: fileStatus.size, read }]);
  }
  return fileLists.flat();
}

/** Canvas and macOS write UTF-8 names without setting the flag that declares them. */
function decodeEntryName({ fileNameRaw, extraFields }: yauzl.Entry): string {
  const flags = isUtf8(fileNameRaw) ? utf8NameFlag : 0;
  return yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false);
}

function createEntryReader(archive: yauzl.ZipFile, entry: yauzl.Entry, entryName: string) {
  if (yauzl.validateFileName(entryName) !== null)
    return createRejectingReader("has a path outside its archive");
  if (((entry.externalFileAttributes >>> 16) & fileTypeMask) === symbolicLinkType)
    return rejectSymbolicLink;
  if (entry.isEncrypted()) return createRejectingReader("is encrypted");
  return async () => buffer(await archive.openReadStreamPromise(entry));
}

/** `source` is the archive's path or its bytes. One invalid entry does not affect the others. */
export async function listArchive(source: string | Buffer): Promise<ExportFile[]> {
  const options = { autoClose: false, decodeStrings: false };
  const archive = await (typeof source === "string"
    ? yauzl.openPromise(source, options)
    : yauzl.fromBufferPromise(source, options)
  ).catch((error) => {
    throw new DocumentError("", `is not a readable zip archive (${getErrorMessage(error)})`);
  });
  if (archive.entryCount > maxArchiveEntries)
    throw new DocumentError(
      "",
      `has more than the limit of ${formatCount(maxArchiveEntries)} entries`,
    );
  const files: ExportFile[] = [];
  for await (const entry of archive.eachEntry()) {
    const entryName = decodeEntryName(entry);
    const segments = entryName.split("/").filter((segment) => !/^\.{0,2}$/.test(segment));
    if (segments.length === 0 || segments.some((segment) => ignoredNamePattern.test(segment)))
      continue;
    files.push({
      path: segments.join("/") + (entryName.endsWith("/") ? "/" : ""),
      size: entry.uncompressedSize,
      read: createEntryReader(archive, entry, entryName),
    });
  }
  return sortByPath(files);
}

/** The files of a directory or zip archive in path order, except those at `excludedPaths`. */
export async function listExport(path: string, excludedPaths: string[]): Promise<ExportFile[]> {
  try {
    if (!(await stat(path)).isDirectory()) return await listArchive(path);
    const rootDirectory = await realpath(path);
    const realExcludedPaths = await Promise.all(
      excludedPaths.map((excludedPath) => realpath(excludedPath).catch(() => "")),
    );
    const files = await listDirectory(rootDirectory);
    return sortByPath(
      files.filter((file) => !realExcludedPaths.includes(join(rootDirectory, file.path))),
    );
  } catch (error) {
    const reason = error instanceof DocumentError ? `it ${error.reason}` : getErrorMessage(error);
    throw new InputError(`Cannot read ${path}: ${reason}`);
  }
}
