import { decompress } from "fzstd";

type Bytes = Uint8Array<ArrayBuffer>;

/** Encodes with the URL-safe alphabet and no padding. */
export function toBase64(bytes: Bytes): string {
  let binaryString = "";
  for (let offset = 0; offset < bytes.length; offset += 4096)
    binaryString += String.fromCharCode(...bytes.subarray(offset, offset + 4096));
  return btoa(binaryString).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Accepts the standard and the URL-safe alphabet. */
export function fromBase64(text: string): Bytes {
  const binaryString = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(binaryString.length);
  for (let index = 0; index < binaryString.length; index++)
    bytes[index] = binaryString.charCodeAt(index);
  return bytes;
}

// "deflate" is the zlib format, whose checksum detects corruption.
export async function deflateBytes(bytes: Bytes): Promise<Bytes> {
  const stream = createChunkedStream(bytes).pipeThrough(new CompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * Feeds the decompressor `chunkBytes` at a time. Each chunk can expand to about 1,000 times its
 * size.
 */
export function inflateBytes(bytes: Bytes, chunkBytes: number): ReadableStream<Bytes> {
  return createChunkedStream(bytes, chunkBytes).pipeThrough(new DecompressionStream("deflate"));
}

function createChunkedStream(bytes: Bytes, chunkBytes = bytes.length): ReadableStream<Bytes> {
  let offset = 0;
  return new ReadableStream({
    pull(controller) {
      if (offset >= bytes.length) return controller.close();
      controller.enqueue(bytes.subarray(offset, offset + chunkBytes));
      offset += chunkBytes;
    },
  });
}

/** Decodes base64 and decompresses Zstandard. */
export function decompressBase64(text: string): Bytes {
  const compressedBytes = fromBase64(text);
  const bytes = decompress(compressedBytes) as Bytes;
  freeBuffers(compressedBytes);
  return bytes;
}

/**
 * Detaches the arrays' buffers by transferring them to a closed port, so that they are freed
 * without waiting for garbage collection.
 */
export function freeBuffers(...arrays: ArrayBufferView[]): void {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(
    undefined,
    arrays.map(({ buffer }) => buffer as ArrayBuffer),
  );
  port1.close();
  port2.close();
}
