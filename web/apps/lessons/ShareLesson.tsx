import { useEffect, useState } from "preact/hooks";
import { maxUrlLength } from "../../engine/link/link.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { LinkWarning } from "../../panels/share/LinkWarning.tsx";
import { formatIframe } from "../../panels/share/markup.ts";
import { PublicAddress, shareBaseUrl } from "../../panels/share/PublicAddress.tsx";
import { SavePage } from "../../panels/share/SavePage.tsx";
import type { LinkState } from "../../panels/share/use-link.ts";
import { CopyField } from "../../ui/CopyField.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { downloadFile } from "../../ui/download.ts";
import { removePrivateText } from "./front-matter.ts";
import { createLessonLink } from "./load.ts";
import type { Lesson, LessonSource } from "./types.ts";

const tooLongMessage = "This lesson is too big for a link. Share it as a self-contained page.";

/** The source without comments, and with only the images and terms that the lesson uses. */
const trimSource = ({ images, terms }: Lesson, { text }: LessonSource): LessonSource => ({
  text: removePrivateText(text),
  images,
  terms,
});

/**
 * The link to a site lesson holds its `slug`. The link to any other lesson holds the whole source.
 */
export function useLessonLink(
  lesson: Lesson,
  source: LessonSource,
  slug: string | undefined,
  isEnabled: boolean,
) {
  const baseUrl = shareBaseUrl.value;
  const [link, setLink] = useState<LinkState>();
  useEffect(() => {
    let isCurrent = isEnabled && !slug;
    setLink(undefined);
    if (isCurrent) {
      createLessonLink(baseUrl, trimSource(lesson, source))
        .then(
          (url) => (url.length + 20 > maxUrlLength ? { error: tooLongMessage } : { url }),
          (error) => ({ error: getErrorMessage(error).replace("experiment", "lesson") }),
        )
        .then((linkState) => isCurrent && setLink(linkState));
    }
    return () => {
      isCurrent = false;
    };
  }, [baseUrl, lesson, slug, isEnabled]);
  return slug ? { url: `${baseUrl}#lesson=${encodeURIComponent(slug)}` } : link;
}

export function saveMarkdown(title: string, { text }: LessonSource): void {
  downloadFile(new Blob([text], { type: "text/markdown" }), title, "md");
}

interface Props {
  lesson: Lesson;
  source: LessonSource;
  link?: LinkState;
  onClose(): void;
}

export function ShareLesson({ lesson, source, link, onClose }: Props) {
  const { title, images, terms } = lesson;
  const createSnippet = (url: string) =>
    formatIframe(url.replace(/#lesson[^&]*/, "$&&embed"), title, 800, true);
  return (
    <Dialog title="Share this lesson" onClose={onClose}>
      {link && "url" in link && (
        <>
          <CopyField label="Link" action="Copy link" text={link.url} />
          <CopyField
            label="Snippet"
            action="Copy snippet to embed"
            text={createSnippet(link.url)}
            rows={3}
          />
        </>
      )}
      {link && <LinkWarning link={link} />}
      <PublicAddress />
      <div class="row">
        <SavePage content={{ title, lesson: trimSource(lesson, source) }} parsed={lesson} />
        <button type="button" onClick={() => saveMarkdown(title, source)}>
          Download the Markdown
        </button>
      </div>
      {Object.keys({ ...images, ...terms }).length > 0 && (
        <p class="footnote">
          The Markdown file needs its images and glossary beside it. The link and the page hold
          them.
        </p>
      )}
    </Dialog>
  );
}
