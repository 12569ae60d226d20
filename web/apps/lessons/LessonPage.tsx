import { useEffect, useMemo, useState } from "preact/hooks";
import { font } from "#generated/lesson-font.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { addFont } from "../../ui/styles.ts";
import { openDraft } from "./drafts.ts";
import { LessonEditor } from "./LessonEditor.tsx";
import { ErrorList, LessonView } from "./LessonView.tsx";
import { readLessonFromSource } from "./read.ts";
import { ShareLesson, useLessonLink } from "./ShareLesson.tsx";
import { Slides } from "./Slides.tsx";
import type { GetLabSnapshot, LessonCard, LessonRoute, LessonSource } from "./types.ts";

addFont(font);

interface Props {
  source: LessonSource;
  route: LessonRoute;
  nextLesson?: LessonCard;
  getLabSnapshot: GetLabSnapshot;
  isPresenting: boolean;
  onPresent(isOn: boolean): void;
}

export function LessonPage(props: Props) {
  const { source, route, getLabSnapshot } = props;
  return route.isEditing && route.draft ? (
    <LessonEditor id={route.draft} source={source} getLabSnapshot={getLabSnapshot} />
  ) : (
    <LessonReader {...props} />
  );
}

function LessonReader({ source, route, nextLesson, isPresenting, onPresent }: Props) {
  const lesson = useMemo(() => readLessonFromSource(route.slug, source), [route.slug, source]);
  const [isSharing, setSharing] = useState(false);
  const link = useLessonLink(lesson, source, route.slug, isSharing || isPresenting);
  useEffect(() => {
    document.title = `${lesson.title} · Regret Lab`;
    // Focusing the heading announces the new page to a screen reader, and makes Tab continue from
    // the top.
    if (window === parent)
      document.querySelector<HTMLElement>("main h1")?.focus({ preventScroll: true });
  }, [lesson.title]);
  const figures = lesson.blocks.filter((block) => typeof block !== "string");
  // Only the site's own lessons are trusted. A draft or a link is untrusted input.
  const isTrusted = route.slug !== undefined && route.link === undefined && !route.draft;
  if (isPresenting)
    return <Slides {...{ lesson, figures, link, isTrusted }} onEnd={() => onPresent(false)} />;

  const startEditing = () =>
    route.draft ? location.assign(`#draft=${route.draft}&edit`) : openDraft(source, true);
  return (
    <main class="lesson">
      <LessonView lesson={lesson} isTrusted={isTrusted}>
        <div class="row lesson-tools">
          {figures.length > 0 && (
            <IconButton icon="present" label="Present" text onClick={() => onPresent(true)} />
          )}
          {!route.hidesNavigation && (
            <>
              <IconButton
                icon="link"
                label="Share the lesson"
                text
                onClick={() => setSharing(true)}
              />
              <IconButton
                icon="edit"
                label={route.draft ? "Edit" : "Copy and edit"}
                text
                onClick={startEditing}
              />
            </>
          )}
        </div>
        {route.link && (
          <p class="footnote">This lesson came in a link. The link's sender wrote its text.</p>
        )}
        <ErrorList errors={lesson.errors} />
      </LessonView>
      {!route.hidesNavigation && (
        <nav class="prose row spread" aria-label="More lessons">
          <a href="#lessons">All lessons</a>
          {nextLesson && (
            <a href={`#lesson=${encodeURIComponent(nextLesson.slug)}`}>Next: {nextLesson.title}</a>
          )}
        </nav>
      )}
      {isSharing && <ShareLesson {...{ lesson, source, link }} onClose={() => setSharing(false)} />}
    </main>
  );
}
