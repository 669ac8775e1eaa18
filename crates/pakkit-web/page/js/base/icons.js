// Line drawings on a 16 by 16 grid.

const SHEET = "M3.5 1.5h6l3 3v10h-9z";

/** @type {Record<string, string>} */
const PATHS = {
  add: "M8 3v10M3 8h10",
  archive: "M8 1.5l6 3v7l-6 3-6-3v-7zM2 4.5l6 3 6-3M8 7.5v7",
  check: "M3 8.5l3.5 3.5 6.5-8",
  chevron: "M6 4l4 4-4 4",
  compare: "M2 5h11l-3-3M14 11H3l3 3",
  delete: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.5 9h7l.5-9",
  download: "M8 2v8M4.5 7l3.5 3.5 3.5-3.5M2.5 13.5h11",
  folder: "M1.5 3.5h4.5l1.5 1.5h7v8h-13z",
  game: "M4 4.5h8a2 2 0 012 2l.5 4.5c0 2-2.5 2-4-.5h-5c-1.5 2.5-4 2.5-4 .5l.5-4.5a2 2 0 012-2zM4 7.5h2M5 6.5v2M11 7.5h.1",
  grid: "M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z",
  keyboard: "M1.5 4.5h13v8h-13zM4 7h.1M6.7 7h.1M9.3 7h.1M12 7h.1M5 10h6",
  map: "M1.5 4l4-1.5 5 1.5 4-1.5v9.5l-4 1.5-5-1.5-4 1.5zM5.5 2.5v9.5M10.5 4v9.5",
  marker: "M4.5 2.5h7v11l-3.5-3-3.5 3z",
  minus: "M3 8h10",
  model: "M8 1.5l6 10-6 3-6-3zM8 1.5v13",
  next: "M4 3.5l6 4.5-6 4.5zM12.5 3.5v9",
  other: `${SHEET}M9.5 1.5v3h3`,
  pause: "M5.5 3.5v9M10.5 3.5v9",
  picture: "M1.5 2.5h13v11h-13zM1.5 11l4-4 4 4 2-2 3 3M11 5.5h.1",
  play: "M5 3l8 5-8 5z",
  previous: "M12 3.5l-6 4.5 6 4.5zM3.5 3.5v9",
  rename: "M2.5 13.5l.7-3.2 7.8-7.8 2.5 2.5-7.8 7.8z",
  replace: "M8 11V3M4.5 6l3.5-3.5 3.5 3.5M2.5 13.5h11",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3.5 3.5",
  sizes: "M1.5 2.5h13v11h-13zM8.5 2.5v11M8.5 8.5h6M11.5 8.5v5",
  sound: "M2 6h2.5l3.5-3v10l-3.5-3h-2.5zM10.5 6a3 3 0 010 4M12.5 4a6 6 0 010 8",
  table: "M2.5 4h11M2.5 8h11M2.5 12h11",
  text: `${SHEET}M6 7.5h4M6 10.5h4`,
  theme: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M8 5h5M8 8h6M8 11h5",
  undo: "M5.5 3L2.5 6l3 3M2.5 6h7a3.5 3.5 0 010 7h-3",
  widen: "M1.5 8h13M4.5 5l-3 3 3 3M11.5 5l3 3-3 3",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
};

/** @param {string} name */
export function icon(name) {
  const create = (/** @type {string} */ tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, path] = [create("svg"), create("path")];
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.ariaHidden = "true";
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
