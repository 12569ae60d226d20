import compressedCore from "#generated/wasm.ts";
import { decompressBase64, freeBuffers } from "../util/bytes.ts";

/** `base64Text` is a Zstandard-compressed module in base64. */
export function compileCompressedModule(base64Text: string): Promise<WebAssembly.Module> {
  const bytes = decompressBase64(base64Text);
  const modulePromise = WebAssembly.compile(bytes);
  freeBuffers(bytes);
  return modulePromise;
}

/** Compiles the core's WebAssembly, which is embedded in the bundle. */
export function compileCore(): Promise<WebAssembly.Module> {
  return compileCompressedModule(compressedCore);
}
