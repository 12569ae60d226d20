// A Python process with blocking calls, since the core cannot wait for an event. Node's own pipes
// are non-blocking, so it communicates through two named pipes.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import {
  closeSync,
  mkdtempSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  writeSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import guestSource from "#generated/cpython-guest.ts";

/** As in cpython.py, which documents the message format. */
export const messageKinds = {
  start: 0,
  choose: 1,
  learn: 2,
  sync: 3,
  answer: 4,
  solve: 5,
  print: 6,
  error: 7,
};

// With -c, Python would search the working directory for modules first.
const pythonSource = `import sys; sys.path[:] = filter(None, sys.path)\n${guestSource}`;
const headerBytes = 8;
// Each worker has one CPU core, and results must not depend on threads or on string hashing.
const environmentOverrides = {
  PYTHONHASHSEED: "0",
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  MKL_NUM_THREADS: "1",
  MPLBACKEND: "Agg",
};

/**
 * Returns the pipe's read and write descriptors. A temporary read-write descriptor prevents their
 * opening from blocking.
 */
function openPipe(path: string): [number, number] {
  const readWriteDescriptor = openSync(path, "r+");
  const descriptors: [number, number] = [openSync(path, "r"), openSync(path, "w")];
  closeSync(readWriteDescriptor);
  return descriptors;
}

function ensureCapacity(buffer: Buffer, minBytes: number): Buffer {
  return minBytes <= buffer.length ? buffer : Buffer.concat([buffer], 2 * minBytes);
}

/** A program that confines Python. `args` precede Python's command, and `environment` replaces the inherited one. */
export interface Launcher {
  executable: string;
  args: string[];
  environment: Record<string, string>;
}

export class PythonProcess {
  private readonly child: ChildProcess;
  private readonly descriptors: { toChild: number; fromChild: number; crashLog: number };
  private sendBuffer: Buffer = Buffer.alloc(4096);
  private sendByteCount = 0;
  private receiveBuffer: Buffer = Buffer.alloc(4096);
  private readOffset = 0;
  private readEnd = 0;

  /**
   * A call that exceeds `timeoutSeconds` ends the process. If `memoryLimitMegabytes` is 0, memory
   * is unlimited.
   */
  constructor(
    executable: string,
    timeoutSeconds: number,
    memoryLimitMegabytes: number,
    launcher?: Launcher,
  ) {
    const pipeDirectory = mkdtempSync(join(tmpdir(), "regret-lab-"));
    try {
      const [requestPath = "", replyPath = "", crashLogPath = ""] = [
        "requests",
        "replies",
        "crash-log",
      ].map((name) => join(pipeDirectory, name));
      execFileSync("mkfifo", [requestPath, replyPath]);
      const [[childInput, toChild], [fromChild, childOutput]] = [
        openPipe(requestPath),
        openPipe(replyPath),
      ];
      const childCrashLog = openSync(crashLogPath, "w");
      this.descriptors = { toChild, fromChild, crashLog: openSync(crashLogPath, "r") };
      const launcherArgs = launcher ? [...launcher.args, executable] : [];
      const args = [
        ...launcherArgs,
        "-B",
        "-c",
        pythonSource,
        `${timeoutSeconds}`,
        `${memoryLimitMegabytes}`,
      ];
      this.child = spawn(launcher?.executable ?? executable, args, {
        stdio: ["ignore", "ignore", "ignore", childInput, childOutput, childCrashLog],
        env: { ...(launcher?.environment ?? process.env), ...environmentOverrides },
      });
      this.child.on("error", () => {}).unref();
      for (const descriptor of [childInput, childOutput, childCrashLog]) closeSync(descriptor);
    } finally {
      rmSync(pipeDirectory, { recursive: true });
    }
  }

  /** Buffers a message, which the next receiveMessage() sends. */
  postMessage(kind: number, body: string | ArrayLike<number>, extraValues?: Float64Array): void {
    const isText = typeof body === "string";
    const bodyBytes = isText
      ? Buffer.byteLength(body)
      : 8 * (body.length + (extraValues?.length ?? 0));
    const buffer = ensureCapacity(this.sendBuffer, this.sendByteCount + headerBytes + bodyBytes);
    this.sendBuffer = buffer;
    let offset = buffer.writeInt32LE(bodyBytes, buffer.writeInt32LE(kind, this.sendByteCount));
    if (isText) offset += buffer.write(body, offset);
    else
      for (let index = 0; index < body.length; index++)
        offset = buffer.writeDoubleLE(body[index] ?? 0, offset);
    for (const value of extraValues ?? []) offset = buffer.writeDoubleLE(value, offset);
    this.sendByteCount = offset;
  }

  /** Discards the buffered messages. */
  discardUnsentMessages(): void {
    this.sendByteCount = 0;
  }

  /** Returns undefined if the process has ended. `body` is valid until the next call. */
  receiveMessage(): { kind: number; body: Buffer } | undefined {
    try {
      for (let offset = 0; offset < this.sendByteCount; )
        offset += writeSync(
          this.descriptors.toChild,
          this.sendBuffer,
          offset,
          this.sendByteCount - offset,
        );
    } catch {
      // The process has ended, but may have sent an error first.
    }
    this.sendByteCount = 0;
    if (this.readOffset === this.readEnd) this.readOffset = this.readEnd = 0;
    if (!this.fillReceiveBuffer(headerBytes)) return undefined;
    const messageBytes = headerBytes + this.receiveBuffer.readInt32LE(this.readOffset + 4);
    if (!this.fillReceiveBuffer(messageBytes)) return undefined;
    const kind = this.receiveBuffer.readInt32LE(this.readOffset);
    const body = this.receiveBuffer.subarray(
      this.readOffset + headerBytes,
      this.readOffset + messageBytes,
    );
    this.readOffset += messageBytes;
    return { kind, body };
  }

  /** Returns the output of Python's faulthandler module. */
  readCrashLog(): string {
    return readFileSync(this.descriptors.crashLog, "utf8");
  }

  stop(): void {
    this.child.kill("SIGKILL");
    for (const descriptor of Object.values(this.descriptors)) closeSync(descriptor);
  }

  private fillReceiveBuffer(minBytes: number): boolean {
    this.receiveBuffer = ensureCapacity(this.receiveBuffer, this.readOffset + minBytes);
    while (this.readEnd < this.readOffset + minBytes) {
      const freeBytes = this.receiveBuffer.length - this.readEnd;
      const bytesRead = readSync(
        this.descriptors.fromChild,
        this.receiveBuffer,
        this.readEnd,
        freeBytes,
        null,
      );
      if (bytesRead === 0) return false;
      this.readEnd += bytesRead;
    }
    return true;
  }
}
