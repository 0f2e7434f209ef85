const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v4M12 17v.01",
  arrow: "M5 12h14M13 6l6 6-6 6",
  bolt: "M13 3 5 13.5h6L10.5 21 19 10.5h-6z",
  bulb: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  check: "m5 12.5 4.5 4.5L19 7.5",
  chevron: "m6 9 6 6 6-6",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7v5l3 2",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  cross: "M6 6l12 12M18 6 6 18",
  down: "M12 5v14M6 13l6 6 6-6",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  eye: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12M12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
  flag: "M5 21V4h13l-3 4.5 3 4.5H5",
  fork: "M3 17h18M5 17c9 0 6-10 14-10M17 4l3 3-3 3",
  frame: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  info: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 11v5M12 8v.01",
  left: "m15 6-6 6 6 6",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
  minus: "M5 12h14",
  offline:
    "M3 3l18 18M12 19v.01M8.5 15.5a5 5 0 0 1 5-1.3M5 12a10 10 0 0 1 4-2.4M2 8.5a15 15 0 0 1 3.5-2.4M11 5a15 15 0 0 1 11 3.5M16 10a10 10 0 0 1 3 2",
  online: "M12 19v.01M8.5 15.5a5 5 0 0 1 7 0M5 12a10 10 0 0 1 14 0M2 8.5a15 15 0 0 1 20 0",
  pause: "M8 5v14M16 5v14",
  people:
    "M9 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M2 21a7 6 0 0 1 14 0M17 4.5a4 4 0 0 1 0 7M19 16a6 6 0 0 1 3 5",
  play: "m7 5 12 7-12 7z",
  plug: "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4",
  plus: "M5 12h14M12 5v14",
  print: "M7 8V3h10v5M7 17H4V8h16v9h-3M7 13h10v8H7z",
  record: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M10 9l5 3-5 3z",
  reset: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13",
  right: "m9 6 6 6-6 6",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14M16 16l5 5",
  skip: "m6 6 8 6-8 6zM18 6v12",
  spinner: "M12 3a9 9 0 1 0 9 9",
  stop: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M8 12h8",
  talk: "M4 5h16v11H10l-4 4v-4H4z",
  target: "M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12M12 2v6M12 16v6M2 12h6M16 12h6",
  theme: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18M12 8h7.5M12 12h9M12 16h7.5",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  up: "M12 19V5M6 11l6-6 6 6",
  upload: "M12 15V4M7 9l5-5 5 5M5 20h14",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
