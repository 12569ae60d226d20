import { useCallback, useEffect, useState } from "preact/hooks";
import styles from "#generated/styles/lessons.ts";
import { manualPage } from "../../engine/link/site-pages.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { getSiteUrl } from "../../panels/share/PublicAddress.tsx";
import { Brand, ThemeButton } from "../../ui/Brand.tsx";
import { Frame } from "../../ui/Frame.tsx";
import { toSentence } from "../../ui/format.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { SkipLinks } from "../../ui/SkipLinks.tsx";
import { addStyles } from "../../ui/styles.ts";
import { useDropAndPaste } from "../../ui/use-drop-and-paste.ts";
import { draftStore, openLessonFiles } from "./drafts.ts";
import { Gallery } from "./Gallery.tsx";
import { loadLibrary, loadSource, readLessonLink, readSource } from "./load.ts";
import type { GetLabSnapshot, LessonCard, LessonRoute, LessonSource, Library } from "./types.ts";

addStyles(styles);

// Loaded lazily, since the gallery does not need the lesson parser.
const LessonPage = lazy(async () => (await import("./LessonPage.tsx")).LessonPage);

// An empty fragment returns to the reader's experiment.
const labUrl = "#";

interface ResolvedRoute {
  route: LessonRoute;
  library?: Library;
  source?: LessonSource;
  nextLesson?: LessonCard;
  errorMessage?: string;
}

async function resolveRoute(route: LessonRoute): Promise<ResolvedRoute> {
  const { slug, link, embeddedLesson, draft } = route;
  if (embeddedLesson) return { route, source: readSource(embeddedLesson) };
  if (draft && Object.hasOwn(draftStore.sources.peek(), draft)) {
    await draftStore.loadImages(draft);
    return { route };
  }
  let errorMessage =
    draft && "This browser has no such draft. Only a link from Share opens elsewhere.";
  try {
    if (link) return { route, source: await readLessonLink(link) };
  } catch (error) {
    errorMessage = getErrorMessage(error);
  }
  const library = await loadLibrary();
  const lessonIndex = library.lessons.findIndex((card) => card.slug === slug?.normalize());
  const card = library.lessons[lessonIndex];
  if (card)
    return { route, source: await loadSource(card), nextLesson: library.lessons[lessonIndex + 1] };
  return {
    route,
    library,
    errorMessage: slug ? `There is no lesson called "${slug}".` : errorMessage,
  };
}

/** Shows the gallery or one lesson. */
export function LessonsPage({
  route: requestedRoute,
  getLabSnapshot,
}: {
  route: LessonRoute;
  getLabSnapshot: GetLabSnapshot;
}) {
  const [resolvedRoute, setResolvedRoute] = useState<ResolvedRoute>();
  const [fileError, setFileError] = useState("");
  const [isPresenting, setPresenting] = useState(false);
  useEffect(() => {
    let isCurrent = true;
    resolveRoute(requestedRoute)
      .catch((error) => ({
        route: requestedRoute,
        errorMessage: toSentence(`The file ${getErrorMessage(error)}`),
      }))
      .then((result) => {
        if (!isCurrent) return;
        setResolvedRoute(result);
        setFileError("");
        setPresenting(false);
      });
    return () => {
      isCurrent = false;
    };
  }, [requestedRoute]);

  const { route = requestedRoute, library, nextLesson, errorMessage } = resolvedRoute ?? {};
  const source =
    resolvedRoute && !library
      ? (resolvedRoute.source ?? draftStore.sources.value[route.draft ?? ""])
      : undefined;
  useEffect(() => {
    if (!library) return;
    document.title = `${library.title || "Lessons"} · Regret Lab`;
    document.querySelector<HTMLElement>("main h1")?.focus({ preventScroll: true });
  }, [library]);

  const openFiles = useCallback((files: File[]) => {
    if (files.length > 0)
      openLessonFiles(files).catch((error) =>
        setFileError(toSentence(`It cannot be opened. ${getErrorMessage(error)}`)),
      );
  }, []);
  // The editor handles dropped images itself.
  const isEditing = Boolean(source && route.isEditing);
  useDropAndPaste(
    useCallback(
      (_, files) =>
        (!isEditing || files.some(({ name }) => /\.md$/i.test(name))) && openFiles(files),
      [isEditing, openFiles],
    ),
  );

  const siteUrl = getSiteUrl();
  return (
    <Frame className={isPresenting ? "page presenting" : "page reading"}>
      {!isPresenting && !route.hidesNavigation && (
        <>
          <SkipLinks targets={{ "the content": "main" }} />
          <header class="masthead">
            <a class="brand" href={labUrl}>
              <Brand />
            </a>
            <nav class="tools" aria-label="Site">
              <ThemeButton />
              <a class="button" href="#lessons">
                Lessons
              </a>
              {siteUrl && (
                <a class="button optional" href={new URL(manualPage, siteUrl).href}>
                  Manual
                </a>
              )}
              <a class="button primary" href={labUrl}>
                Lab
              </a>
            </nav>
          </header>
        </>
      )}
      {(fileError || errorMessage) && (
        <section class="notice bad page-problem" aria-label="Problem">
          <p role="alert">{fileError || errorMessage}</p>
          {fileError && (
            <IconButton icon="close" label="Dismiss" onClick={() => setFileError("")} />
          )}
        </section>
      )}
      {source ? (
        <LessonPage
          key={route.slug ?? route.draft ?? route.link}
          {...{ source, route, nextLesson, getLabSnapshot, isPresenting }}
          onPresent={setPresenting}
        />
      ) : (
        resolvedRoute && <Gallery key={route.entryId} {...{ library, route }} onFiles={openFiles} />
      )}
    </Frame>
  );
}
