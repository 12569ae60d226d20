// An interpreter's memory holds its static data and its stack, then a heap that grows upwards.
const pageBytes = 1 << 16;
// The granularity, in 32-bit words, of the differences between an image and its base.
const blockWords = 1024;

export interface MemoryLayout {
  staticEnd: number;
  heapStart: number;
  /** The address at which the allocator stores the end of the heap. */
  endAddress: number;
}

export interface Segment {
  address: number;
  bytes: Uint8Array;
}

/** The parts of memory that hold state between calls. */
export interface MemoryImage {
  /**
   * The static data and the heap of a newly initialised interpreter, shared by all of its images.
   */
  base: Segment[];
  /** The segments that differ from `base`, or lie beyond it. */
  changes: Segment[];
}

export const megabytesToPages = (megabytes: number) => (megabytes << 20) / pageBytes;

const getEndAddress = (segments: Segment[]) =>
  segments.reduce(
    (endAddress, { address, bytes }) => Math.max(endAddress, address + bytes.length),
    0,
  );

export class Heap {
  /** Set when the interpreter tries to grow the memory. */
  isExhausted = false;
  readonly bytes: Uint8Array;
  readonly view: DataView;
  /** The base of the image that was last loaded. */
  private base?: Segment[];

  /** `memory` must have its final size. If `layout` is omitted, call detectLayout(). */
  constructor(
    readonly memory: WebAssembly.Memory,
    private layout: MemoryLayout = { staticEnd: 0, heapStart: 0, endAddress: 0 },
  ) {
    memory.grow = () => {
      this.isExhausted = true;
      throw new RangeError("out of memory");
    };
    this.bytes = new Uint8Array(memory.buffer);
    this.view = new DataView(memory.buffer);
  }

  /**
   * The module does not export its layout, so it is inferred from one early allocation, which
   * changes two words to addresses past the block: the start of the free space and, beyond it, the
   * end of the heap. The stack occupies the `stackBytes` below the heap, and is not copied.
   */
  detectLayout(
    malloc: (byteCount: number) => number,
    free: (blockAddress: number) => void,
    stackBytes = 0,
  ): void {
    const words = new Uint32Array(this.memory.buffer);
    const initialWords = words.slice(0, 1 << 18);
    const blockAddress = malloc(pageBytes);
    const staticEnd = blockAddress - stackBytes;
    const getOffsetPastBlock = (word: number) => word - blockAddress - pageBytes;
    const [endWordIndex, ...otherMatches] = [
      ...initialWords.subarray(0, staticEnd / 4).keys(),
    ].filter((index) => {
      const word = words[index] ?? 0;
      return (
        word !== initialWords[index] &&
        getOffsetPastBlock(word) > 32 &&
        getOffsetPastBlock(word) < pageBytes
      );
    });
    if (staticEnd < 0 || endWordIndex === undefined || otherMatches.length > 0)
      throw new Error("the interpreter has an unknown layout");
    this.layout = { staticEnd, heapStart: blockAddress - 4096, endAddress: 4 * endWordIndex };
    free(blockAddress);
  }

  save(): MemoryImage {
    const { base, end } = this;
    if (!base) {
      const { staticEnd, heapStart } = this.layout;
      return { base: [this.copyRange(0, staticEnd), this.copyRange(heapStart, end)], changes: [] };
    }
    const changes = base.flatMap((segment) => this.findChanges(segment));
    return { base, changes: [...changes, this.copyRange(getEndAddress(base), end)] };
  }

  load({ base, changes }: MemoryImage): void {
    this.base = base;
    this.bytes.fill(0, Math.max(getEndAddress(base), getEndAddress(changes)), this.end);
    for (const segments of [base, changes])
      for (const { address, bytes } of segments) this.bytes.set(bytes, address);
  }

  get end(): number {
    return this.view.getUint32(this.layout.endAddress, true);
  }

  private copyRange(startAddress: number, endAddress: number): Segment {
    return { address: startAddress, bytes: this.bytes.slice(startAddress, endAddress) };
  }

  private findChanges({ address, bytes }: Segment): Segment[] {
    const wordCount = bytes.length / 4;
    const originalWords = new Int32Array(bytes.buffer, bytes.byteOffset, wordCount);
    const currentWords = new Int32Array(this.memory.buffer, address, wordCount);
    const changes: Segment[] = [];
    for (let index = 0; index < wordCount; index++) {
      if (originalWords[index] === currentWords[index]) continue;
      const endIndex = Math.min(wordCount, index + blockWords);
      changes.push(this.copyRange(address + 4 * index, address + 4 * endIndex));
      index = endIndex - 1;
    }
    return changes;
  }
}
