// How Canvas, Moodle, Blackboard and Gradescope name each student's files in an export.

import { parse as parseYaml } from "yaml";
import { getErrorMessage } from "../../../engine/util/errors.ts";
import { asRecord } from "../../../engine/util/json-access.ts";
import { InputError } from "../usage-error.ts";
import type { ExportFile } from "./export-files.ts";
import { isArchive, isSourceFile, readSource } from "./sources.ts";

export type CourseSite = "Canvas" | "Moodle" | "Blackboard" | "Gradescope";

export interface StudentIdentity {
  site: CourseSite;
  name: string;
  /** Canvas's user ID, Moodle's participant or group number, Blackboard's username or Gradescope's SID. */
  id: string;
}

export interface StudentFile extends ExportFile {
  /** Path within the student's submission, without the site's prefix. */
  name: string;
}

export interface Student {
  /** Labels the student's row if no file is marked. */
  path: string;
  files: StudentFile[];
  identity?: StudentIdentity;
  /** Text to put before the row's message. */
  note?: string;
}

/** A file of a directory, or a subdirectory with all the files in it. */
export interface DirectoryEntry {
  name: string;
  path: string;
  files: ExportFile[];
}

/** The students that a site's reader found, and the entries that do not follow its naming. */
interface SiteListing {
  students: Student[];
  otherEntries: DirectoryEntry[];
}

interface ListingContext {
  /** The site of the gradebook, if there is one. */
  expectedSite?: CourseSite;
  /** True for the export's top-level entries, false for those of a subdirectory. */
  isRoot: boolean;
}

interface ParsedEntryName {
  name: string;
  id: string;
  /** The name of the uploaded file. It is empty where the entry is the student's directory. */
  fileName: string;
}

export function listStudentFiles(entry: DirectoryEntry, fileName: string): StudentFile[] {
  return entry.files
    .filter(({ path }) => !path.endsWith("/"))
    .map((file) => ({
      ...file,
      name: (fileName + file.path.slice(entry.path.length)).replace(/^\//, ""),
    }));
}

function groupByStudent(
  site: CourseSite,
  entries: DirectoryEntry[],
  parseName: (entryName: string) => ParsedEntryName | undefined,
): SiteListing {
  const studentsByKey = new Map<string, Student>();
  const otherEntries = entries.filter((entry) => {
    const parsedName = parseName(entry.name);
    if (!parsedName) return true;
    const { name, id, fileName } = parsedName;
    const key = `${id}/${name}`;
    const student = studentsByKey.get(key) ?? {
      path: entry.path,
      files: [],
      identity: { site, name, id },
    };
    student.files = student.files.concat(listStudentFiles(entry, fileName));
    studentsByKey.set(key, student);
    return false;
  });
  return { students: [...studentsByKey.values()], otherEntries };
}

/** `name[_LATE]_user_attachment_file`. Anonymous grading has `[LATE_]anon_id` for the name and user. */
const canvasPattern =
  /^(?:(?:LATE_)?anon_(?<anonymousId>[A-Za-z\d]{5})|(?<name>.*?)(?:_LATE|_late)?_(?<id>\d+))_(?:(?<attachmentId>\d+)_(?<fileName>.+)|(?<page>(?:text|link)\.html))$/;

async function readCanvasListing(
  entries: DirectoryEntry[],
  { expectedSite, isRoot }: ListingContext,
): Promise<SiteListing | undefined> {
  const listing = groupByStudent("Canvas", entries, (entryName) => {
    const {
      name = "anon",
      id,
      anonymousId,
      fileName,
      page,
    } = canvasPattern.exec(entryName)?.groups ?? {};
    const userId = id ?? anonymousId;
    return userId === undefined
      ? undefined
      : { name, id: userId, fileName: fileName ?? page ?? "" };
  });
  if (isRoot && expectedSite === "Canvas") return listing;
  // Other names match the pattern too: a student's run_1_2_log.txt, or a class's hw_1_2_ada.py.
  const files = listing.students.flatMap((student) => student.files);
  const sourceFiles = files.filter(({ name }) => isSourceFile(name));
  const archiveCount = files.filter(isArchive).length;
  if (2 * listing.otherEntries.length >= entries.length) return undefined;
  if (!isRoot && sourceFiles.length + archiveCount === 0) return undefined;
  if (listing.students.length > 1) return listing;
  let policyCount = archiveCount;
  for (const file of sourceFiles) if ((await readSource(file)).hasPolicy) policyCount++;
  return isRoot && policyCount <= 1 ? listing : undefined;
}

/** `Full Name_N_assignsubmission_plugin` is a directory, or the prefix of a file's name. */
function readMoodleListing(entries: DirectoryEntry[]): SiteListing {
  return groupByStudent("Moodle", entries, (entryName) => {
    const match = /^(.*?)(?:_(\d+))?_assignsubmission_[a-z]*_?(.*)$/.exec(entryName);
    if (!match) return undefined;
    const [, name = "", id = "", fileName = ""] = match;
    return { name, id, fileName };
  });
}

/** `assignment_user_attempt_time_file`, and `….txt` for the receipt. The word "attempt" is localised. */
const blackboardPattern = /^(.+_.+?)_[^_\d]+_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$/;
const maxReceiptBytes = 1e6;

/** A receipt starts with `Name: Full Name (username)`, and a username may contain underscores. */
async function readReceipt(prefix: string, receipt?: ExportFile) {
  const bytes =
    receipt && receipt.size <= maxReceiptBytes ? await receipt.read().catch(() => "") : "";
  const [, name, id] =
    /^[^:：\n]*[:：]\s*(.*) \((.+)\)\s*$/m.exec(String(bytes).slice(0, 500)) ?? [];
  if (name && id && prefix.endsWith(`_${id}`)) return { name, id };
  return { name: "", id: prefix.slice(prefix.lastIndexOf("_") + 1) };
}

async function readBlackboardListing(entries: DirectoryEntry[]): Promise<SiteListing> {
  // This first grouping is by attempt: `name` holds its time, and `id` the assignment and user.
  const { students: attempts, otherEntries } = groupByStudent(
    "Blackboard",
    entries,
    (entryName) => {
      const [, id, name = "", fileName = ""] = blackboardPattern.exec(entryName) ?? [];
      return id === undefined ? undefined : { name, id, fileName };
    },
  );
  const students: Student[] = [];
  for (const [prefix, studentAttempts] of groupBy(attempts, ({ identity }) => identity?.id ?? "")) {
    const isUpload = ({ name }: StudentFile) => name !== "";
    // Entries are in path order, so the last attempt is the latest.
    const latestAttempt =
      studentAttempts.filter(({ files }) => files.some(isUpload)).at(-1) ?? studentAttempts.at(-1);
    if (!latestAttempt) continue;
    const receipt = latestAttempt.files.find((file) => !isUpload(file));
    students.push({
      path: latestAttempt.path,
      files: latestAttempt.files.filter(isUpload),
      identity: { site: "Blackboard", ...(await readReceipt(prefix, receipt)) },
      note:
        studentAttempts.length > 1
          ? `Of ${studentAttempts.length} attempts, the latest with files was read`
          : undefined,
    });
  }
  return { students, otherEntries };
}

/** `submission_metadata.yml` maps the name of each directory or file to its submitters. */
async function readGradescopeListing(entries: DirectoryEntry[]): Promise<SiteListing | undefined> {
  const metadataEntry = entries.find(({ name }) => name === "submission_metadata.yml");
  if (!metadataEntry) return undefined;
  let records: Record<string, unknown>;
  try {
    // The failsafe schema preserves an SID's leading zeros. Ruby writes an alias for each repeated
    // value.
    const options = { schema: "failsafe", logLevel: "error", maxAliasCount: -1 } as const;
    records = asRecord(parseYaml(String(await metadataEntry.files[0]?.read()), options));
  } catch (error) {
    throw new InputError(`Cannot read ${metadataEntry.path}: ${getErrorMessage(error)}`);
  }
  const entriesByName = new Map(entries.map((entry) => [entry.name, entry]));
  const students = Object.entries(records).flatMap(([key, record]): Student[] => {
    const entry = entriesByName.get(key);
    const isFile = entry?.files[0]?.path === entry?.path;
    const files = entry ? listStudentFiles(entry, isFile ? key : "") : [];
    const submitters = [asRecord(record)[":submitters"] ?? []].flat();
    return (submitters.length > 0 ? submitters : [{}]).map((submitter) => {
      const { ":name": name = "", ":sid": sid, ":email": email = "" } = asRecord(submitter);
      const identity = {
        site: "Gradescope",
        name: String(name),
        id: String(sid || email),
      } as const;
      return { path: entry?.path ?? key, files, identity };
    });
  });
  const otherEntries = entries.filter(
    (entry) => entry !== metadataEntry && !Object.hasOwn(records, entry.name),
  );
  return { students, otherEntries };
}

export function groupBy<T>(items: T[], getKey: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(getKey(item)) ?? [];
    group.push(item);
    groups.set(getKey(item), group);
  }
  return groups;
}

/** Returns the listing of the site whose naming convention matches the most entries, if any. */
export async function readSiteListing(
  entries: DirectoryEntry[],
  context: ListingContext,
): Promise<SiteListing | undefined> {
  let bestListing: SiteListing | undefined;
  for (const readListing of [
    readMoodleListing,
    readBlackboardListing,
    readGradescopeListing,
    readCanvasListing,
  ]) {
    const listing = await readListing(entries, context);
    const unmatchedCount = bestListing?.otherEntries.length ?? entries.length;
    if (listing && listing.otherEntries.length < unmatchedCount) bestListing = listing;
  }
  return bestListing;
}
