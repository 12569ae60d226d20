// Replaces a library's optional dependency that the bundles never use.
export default undefined;
