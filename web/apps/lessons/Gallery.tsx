import { useMemo, useRef, useState } from "preact/hooks";
import { catalogue } from "../../engine/catalogue/lookup.ts";
import { getPolicySlug } from "../../engine/link/site-pages.ts";
import { LruStore } from "../../state/lru-store.ts";
import { searchFormat } from "../../state/stored-schema.ts";
import { formatCountWithNoun } from "../../ui/format.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { searchItems } from "../../ui/search.ts";
import { draftStore, openDraft } from "./drafts.ts";
import { parseFrontMatter } from "./front-matter.ts";
import type { LessonCard, LessonRoute, Library } from "./types.ts";

const lessonTemplate = `---
title: My lesson
question: What should a reader be able to answer afterwards?
---

Write in Markdown, with formulas such as $R_n \\le C \\ln n$ and terms such as [[regret]].

`;

const policyTitles = new Map(
  catalogue.policies.map((policy) => [getPolicySlug(policy), policy.title]),
);

/** Search queries by history entry, so that Back restores the search. */
const queryStore = new LruStore(() => sessionStorage, searchFormat, 100);

interface Props {
  library?: Library;
  route: LessonRoute;
  onFiles(files: File[]): void;
}

/**
 * Groups the lessons into units by topic. The course's topics and the built-in topics stay
 * separate, even with the same name.
 */
function groupIntoUnits({ lessons, courseLessonCount = 0 }: Library) {
  const units: { topic: string; isCourseUnit: boolean; cards: LessonCard[] }[] = [];
  for (const [index, card] of lessons.entries()) {
    const [topic, isCourseUnit, lastUnit] = [
      card.topic || "Lessons",
      index < courseLessonCount,
      units.at(-1),
    ];
    if (lastUnit?.topic === topic && lastUnit.isCourseUnit === isCourseUnit)
      lastUnit.cards.push(card);
    else units.push({ topic, isCourseUnit, cards: [card] });
  }
  return units;
}

export function Gallery({ library, route: { policy, entryId = "" }, onFiles }: Props) {
  const fileInputRef = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState(() => queryStore.get(entryId)?.query ?? "");
  const { title, about, lessons = [] } = library ?? {};
  const units = useMemo(() => (library ? groupIntoUnits(library) : []), [library]);
  const lessonNumbers = new Map(
    units.flatMap(({ cards }, unitIndex) =>
      cards.map((card, index) => [card, `${unitIndex + 1}.${index + 1}`] as const),
    ),
  );
  const isFiltered = query.trim() !== "" || policy !== undefined;
  const matchingLessons = searchItems(
    lessons.filter(({ policies }) => policy === undefined || policies.includes(policy)),
    query,
    (card) => [
      card.title,
      `${card.question} ${card.topic}`,
      card.policies.map((policySlug) => policyTitles.get(policySlug)).join(" "),
      card.text.replace(/```.*?```/gs, ""),
    ],
  );
  const renderCards = (cardList: LessonCard[]) => (
    <ul>
      {cardList.map((card) => (
        <li key={card.slug}>
          <a class="card" href={`#lesson=${encodeURIComponent(card.slug)}`}>
            {/* The build or the site command generated this SVG, so it is trusted. */}
            <span
              class="thumbnail"
              aria-hidden="true"
              dangerouslySetInnerHTML={{ __html: card.thumbnail }}
            />
            <b>
              <span class="muted">{lessonNumbers.get(card)}</span> {card.title}
            </b>
            <span class="muted">{card.question}</span>
          </a>
        </li>
      ))}
    </ul>
  );
  const draftEntries = Object.entries(draftStore.sources.value);

  return (
    <main class="gallery">
      <h1 tabIndex={-1}>{title || "Lessons"}</h1>
      <p class="lead">
        {about ||
          "Each asks one question, and answers it with figures that you can change, share and embed."}
      </p>
      <div class="row gallery-tools">
        <input
          type="text"
          inputMode="search"
          aria-label="Search the lessons"
          placeholder="Search the lessons"
          value={query}
          onInput={({ currentTarget }) => {
            setQuery(currentTarget.value);
            queryStore.put(entryId, { query: currentTarget.value, savedAt: Date.now() });
          }}
        />
        <IconButton
          icon="edit"
          label="Write a lesson"
          text
          onClick={() => openDraft({ text: lessonTemplate, images: {}, terms: {} }, true)}
        />
        <IconButton
          icon="open"
          label="Open a lesson"
          text
          onClick={() => fileInputRef.current?.click()}
        />
        <input
          ref={fileInputRef}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            onFiles([...(currentTarget.files ?? [])]);
            currentTarget.value = "";
          }}
        />
      </div>
      <p class="found" role="status">
        {isFiltered &&
          library &&
          (matchingLessons.length > 0
            ? formatCountWithNoun(matchingLessons.length, "lesson")
            : "No lessons")}
        {policy !== undefined && library && (
          <>
            {" "}
            with {policyTitles.get(policy) ?? "that policy"}. <a href="#lessons">Show all</a>
          </>
        )}
      </p>
      {isFiltered ? (
        renderCards(matchingLessons)
      ) : (
        <>
          {draftEntries.length > 0 && (
            <section class="drafts">
              <h2>Your lessons</h2>
              <div class="row">
                {draftEntries.map(([id, { text }]) => (
                  <a key={id} class="button" href={`#draft=${id}`}>
                    {parseFrontMatter(text).field("title").value ??
                      /^# +(.+)/m.exec(text)?.[1] ??
                      "Untitled"}
                  </a>
                ))}
              </div>
            </section>
          )}
          {units.length > 1 && (
            <nav class="outline" aria-label="A course, in order">
              <p class="muted">For a course, take them in this order:</p>
              <ol>
                {units.map(({ topic }, unitIndex) => (
                  <li key={unitIndex}>
                    <button type="button" onClick={() => scrollToUnit(unitIndex)}>
                      {topic}
                    </button>
                  </li>
                ))}
              </ol>
            </nav>
          )}
          {units.map(({ topic, isCourseUnit, cards: unitCards }, unitIndex) => (
            <section key={unitIndex} class="unit">
              {!isCourseUnit && units[unitIndex - 1]?.isCourseUnit && (
                <p class="lead">More lessons, from Regret Lab</p>
              )}
              <h2 tabIndex={-1} data-number={unitIndex + 1}>
                {topic}
              </h2>
              {renderCards(unitCards)}
            </section>
          ))}
        </>
      )}
    </main>
  );
}

// A link cannot be used, since the URL fragment selects the page.
function scrollToUnit(unitIndex: number): void {
  const heading = document.querySelectorAll<HTMLElement>(".unit h2")[unitIndex];
  heading?.scrollIntoView();
  heading?.focus();
}
