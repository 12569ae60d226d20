/**
 * Replaces the sandbox's advice about `--python` in `errorMessage`, since the page has no such
 * option.
 */
export function adaptErrorToPage(errorMessage: string): string {
  return errorMessage.replace(
    /Other packages need --python, an option of the commands run and mark/,
    "Remove this import, and use math and lists instead",
  );
}
