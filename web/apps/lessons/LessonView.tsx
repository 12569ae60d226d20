import type { ComponentChildren, TargetedMouseEvent } from "preact";
import { focusElement } from "../../ui/use-focus-recovery.ts";
import { type FigureProps, getFigureKey, LiveFigure } from "./LiveFigure.tsx";
import { toAnchor } from "./markdown.ts";
import type { Lesson, LessonError } from "./types.ts";

const maxShownErrors = 20;

/** The URL fragment selects the page, so a link to a heading must not change it. */
function followAnchor(event: TargetedMouseEvent<HTMLElement>): void {
  const href = (event.target as Element).closest("a")?.getAttribute("href") ?? "";
  if (!/^#[^=&]+$/.test(href) || href === "#lessons") return;
  event.preventDefault();
  const headings = event.currentTarget.parentElement?.querySelectorAll<HTMLElement>("h2, h3, h4");
  const heading = [...(headings ?? [])].find(
    (candidate) => `#${toAnchor(candidate.textContent ?? "")}` === href,
  );
  if (heading) focusElement(heading);
}

interface Props {
  lesson: Lesson;
  isTrusted?: boolean;
  /** Set if this view is the editor's preview. */
  onUpdateFigure?: FigureProps["onUpdate"];
  /** Rendered below the heading. */
  children?: ComponentChildren;
}

// All of a lesson's HTML comes from readLesson(), which escapes the author's raw HTML.
export function LessonView({ lesson, isTrusted, onUpdateFigure, children }: Props) {
  const figureKeys = lesson.blocks.map((block) =>
    typeof block === "string" ? "" : getFigureKey(block),
  );
  return (
    <>
      <div class="prose">
        <p class="muted">{lesson.topic}</p>
        <h1 tabIndex={-1}>{lesson.title}</h1>
        <p class="lead">{lesson.question}</p>
        {children}
      </div>
      {lesson.blocks.map((block, index) =>
        typeof block === "string" ? (
          // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: it hears its links, which take keys
          <div
            key={index}
            class="prose"
            onClick={followAnchor}
            dangerouslySetInnerHTML={{ __html: block }}
          />
        ) : (
          <LiveFigure
            key={figureKeys.indexOf(figureKeys[index] ?? "") === index ? figureKeys[index] : index}
            figure={block}
            isTrusted={isTrusted}
            onUpdate={onUpdateFigure}
          />
        ),
      )}
    </>
  );
}

export function ErrorList({
  errors,
  onPick,
}: {
  errors: LessonError[];
  onPick?(line: number): void;
}) {
  return (
    <div role="status" class="faults">
      {errors.length > 0 && (
        <ul class="notice bad stack">
          {errors.slice(0, maxShownErrors).map(({ line, message }, index) => (
            <li key={index}>
              {onPick ? (
                <button type="button" onClick={() => onPick(line)}>
                  Line {line}
                </button>
              ) : (
                `Line ${line}`
              )}
              : {message}.
            </li>
          ))}
          {errors.length > maxShownErrors && <li>And {errors.length - maxShownErrors} more.</li>}
        </ul>
      )}
    </div>
  );
}
