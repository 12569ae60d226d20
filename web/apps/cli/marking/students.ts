// Assigns an export's files to students.
import { UsageError } from "../usage-error.ts";
import {
  type CourseSite,
  type DirectoryEntry,
  groupBy,
  listStudentFiles,
  readSiteListing,
  type Student,
  type StudentFile,
} from "./course-sites.ts";
import type { ExportFile } from "./export-files.ts";
import { findImportedModules } from "./python-modules.ts";
import { isArchive, isSourceFile, readSource, type SubmittedSource } from "./sources.ts";

export interface StudentListing {
  students: Student[];
  /** The files that belong to no student's row. */
  unmarkedPaths: string[];
}

/** `directory` is "" or ends with "/". */
function listEntries(directory: string, files: ExportFile[]): DirectoryEntry[] {
  const containedFiles = files.filter(({ path }) => path !== directory);
  const filesByEntryName = groupBy(
    containedFiles,
    ({ path }) => path.slice(directory.length).split("/")[0] ?? "",
  );
  return [...filesByEntryName].map(([name, files]) => ({ name, path: directory + name, files }));
}

/**
 * Outside a site's export, each source file or archive is one student's submission. The exceptions
 * are a module that a policy imports, and a subdirectory with at most one policy, which forms a
 * single submission.
 */
class StudentFinder implements StudentListing {
  readonly students: Student[] = [];
  readonly unmarkedPaths: string[] = [];

  constructor(private readonly expectedSite?: CourseSite) {}

  async searchDirectory(directory: string, files: ExportFile[], isRoot: boolean): Promise<void> {
    const allEntries = listEntries(directory, files);
    const listing = await readSiteListing(allEntries, { expectedSite: this.expectedSite, isRoot });
    this.students.push(...(listing?.students ?? []));
    const entries = listing?.otherEntries ?? allEntries;
    const directoryFiles = entries.flatMap((entry) => listStudentFiles(entry, entry.name));
    const mayBeStudent = !listing && !isRoot;
    const sources: SubmittedSource[] = [];
    if (mayBeStudent || entries.some(({ name }) => isSourceFile(name)))
      for (const file of directoryFiles)
        if (isSourceFile(file.name)) sources.push(await readSource(file));
    const policySources = sources.filter(({ hasPolicy }) => hasPolicy);
    const submissionCount = policySources.length + directoryFiles.filter(isArchive).length;

    if (mayBeStudent && submissionCount <= 1) {
      this.students.push({ path: directory, files: directoryFiles });
      const otherSources =
        submissionCount === 0 ? [] : sources.filter((source) => !source.hasPolicy);
      const importedModules = policySources.flatMap((policySource) =>
        findImportedModules(policySource, otherSources),
      );
      for (const source of otherSources)
        if (!importedModules.some((module) => module.source === source))
          this.unmarkedPaths.push(source.file.path);
      return;
    }

    // Another student's files are not modules, and a choose() method indicates a misnamed policy.
    const getEntryName = ({ file }: SubmittedSource) => file.name.split("/")[0];
    const studentEntryNames = new Set(policySources.map(getEntryName));
    const moduleSources = sources.filter(
      (source) =>
        !studentEntryNames.has(getEntryName(source)) &&
        !/\bdef choose\b/.test(source.submission?.code ?? ""),
    );
    const helpersByPath = new Map<string, StudentFile[]>();
    for (const policySource of policySources.filter(({ file }) => !file.name.includes("/"))) {
      const helperFiles = findImportedModules(policySource, moduleSources).map(
        ({ source }) => source.file,
      );
      helpersByPath.set(policySource.file.path, helperFiles);
    }
    const helperPaths = new Set([...helpersByPath.values()].flat().map(({ path }) => path));
    this.unmarkedPaths.push(...helperPaths);
    for (const entry of entries) {
      const { name, path } = entry;
      if (entry.files.some((file) => helperPaths.has(file.path))) continue;
      if (entry.files.some((file) => file.path !== path))
        await this.searchDirectory(`${path}/`, entry.files, isRoot && allEntries.length === 1);
      else if (isSourceFile(name) || isArchive(entry)) {
        const helperFiles = helpersByPath.get(path) ?? [];
        this.students.push({ path, files: [...listStudentFiles(entry, name), ...helperFiles] });
      } else this.unmarkedPaths.push(path);
    }
  }
}

export async function findStudents(
  files: ExportFile[],
  expectedSite?: CourseSite,
): Promise<StudentListing> {
  const finder = new StudentFinder(expectedSite);
  await finder.searchDirectory("", files, true);
  finder.students.sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
  return finder;
}

/** Treats all `files` as one student's, as a Gradescope autograder receives them. */
export async function findSingleStudent(files: ExportFile[]): Promise<StudentListing> {
  const { students } = await findStudents(files);
  const site = students.find(({ identity }) => identity)?.identity?.site;
  if (site && students.length > 1) {
    throw new UsageError(
      `--format gradescope marks one student's files, but this is an export from ${site} with ${students.length} students.`,
    );
  }
  const studentFiles = listEntries("", files).flatMap((entry) =>
    listStudentFiles(entry, entry.name),
  );
  return { students: [{ path: "", files: studentFiles }], unmarkedPaths: [] };
}
