// dist/javascript-runtime.js: what a worker needs to run JavaScript.
export { default as source } from "#generated/javascript-worker.ts";
export { default as packed } from "#generated/quickjs.ts";
