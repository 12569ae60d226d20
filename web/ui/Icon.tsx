const iconPaths = {
  split: "M10 17v-6L5 4m5 7 5-7M5 7.5V4h3.3M15 7.5V4h-3.3",
  undo: "M8 4 4 8l4 4M4 8h8a4 4 0 0 1 0 8H9",
  redo: "m12 4 4 4-4 4m4-4H8a4 4 0 0 0 0 8h3",
  moon: "M16 12A6.5 6.5 0 0 1 8 4a6.5 6.5 0 1 0 8 8Z",
  sun: "M13 10a3 3 0 1 1-6 0 3 3 0 0 1 6 0ZM10 2.5V4m0 12v1.5M2.5 10H4m12 0h1.5M4.7 4.7l1 1m8.6 8.6 1 1m0-10.6-1 1m-8.6 8.6-1 1",
  open: "M3 15V5h5l2 2h7v8Z",
  clock: "M17 10a7 7 0 1 1-14 0 7 7 0 0 1 14 0Zm-7-4v4l2.5 2",
  save: "M10 3v9M6.5 9 10 12.5 13.5 9M4 16h12",
  link: "m8 12 4-4M9 6l1.5-1.5a3.5 3.5 0 0 1 5 5L14 11m-3 3-1.5 1.5a3.5 3.5 0 0 1-5-5L6 9",
  close: "m5.5 5.5 9 9m0-9-9 9",
  copy: "M7.5 7.5H16V16H7.5ZM4 12.5V4h8.5",
  plus: "M10 4.5v11M4.5 10h11",
  minus: "M4.5 10h11",
  embed: "m7 6-4 4 4 4m6-8 4 4-4 4",
  present: "M3 4h14v9H3Zm7 9v3m-3 0h6",
  book: "M10 6C8 4.5 5.5 4.5 3 5v10c2.5-.5 5-.5 7 1 2-1.5 4.5-1.5 7-1V5c-2.5-.5-5-.5-7 1Zm0 0v10",
  tune: "M3 6.5h7m4 0h3m-14 7h3m4 0h7M14 6.5a2 2 0 1 1-4 0 2 2 0 0 1 4 0Zm-4 7a2 2 0 1 1-4 0 2 2 0 0 1 4 0Z",
  dice: "M4 4h12v12H4Zm3 3h.1m2.9 3h.1m2.9 3h.1",
  play: "M6.5 4v12L16 10Z",
  pause: "M7 4.5v11m6-11v11",
  back: "m12 5-5 5 5 5",
  forward: "m8 5 5 5-5 5",
  up: "m5 12 5-5 5 5",
  down: "m5 8 5 5 5-5",
  more: "M4 10a.6.6 0 1 0 1.2 0A.6.6 0 1 0 4 10m5.4 0a.6.6 0 1 0 1.2 0 .6.6 0 1 0-1.2 0m5.4 0a.6.6 0 1 0 1.2 0 .6.6 0 1 0-1.2 0",
  qr: "M3.5 3.5h5v5h-5Zm8 0h5v5h-5Zm-8 8h5v5h-5Zm8 0h2v2m3-2v.1m-5 4.9h.1m2.9 0h2v-2",
  edit: "m4 16 1-4 8-8 3 3-8 8Zm7.5-10.5 3 3",
  start: "M5.5 5v10M14 5l-5 5 5 5",
};

export type IconName = keyof typeof iconPaths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={iconPaths[name]} />
    </svg>
  );
}
