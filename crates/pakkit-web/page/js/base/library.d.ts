// What the library itself turns into JSON, as the command's `--json` prints it. The golden shapes
// in the command's tests keep these true.

import type { Place } from "./replies.js";

export type Format = { id: string; title: string; extensions: string[]; write: boolean };
export type Entry = {
  size: number;
  stored_size: number;
  compression: string | null;
  attributes: Record<string, unknown>;
  problem?: string;
};
export type Kind = "archive" | "map" | "marker" | "model" | "picture" | "sound" | "text" | "other";
export type Notice = { severity: "warning" | "loss" | "violation"; entry: string | null; message: string };
export type Hit = { name: string; positions: number[]; line: number | null; text: string };

export type Frame = {
  width: number;
  height: number;
  origin_x: number;
  origin_y: number;
  duration: number;
  name?: string;
};
export type Frames = { frames: Frame[]; cycles: number[][] };
/** Its steps are in LURD. */
export type Solution = { moves: number; pushes: number; valid: boolean; steps: string };
export type Level = { title: string; boxes: number; rows: string[]; solutions: Solution[] };
export type LevelPack = { name: string; prizes: number; clears: number; bonuses: number; won: string[] };

export type Unused = { path: string; source: string; size: number };
export type Need = {
  path: string;
  class: string;
  source: string | null;
  stock: boolean;
  overrides_stock?: boolean;
  via: string[];
  size?: number;
};
export type Scene = {
  textures: string[];
  warnings: string[];
  entities?: number;
  triangles?: number;
  frame_count?: number;
};
export type Plan = {
  lines: { ends: [number, number][]; two_sided: boolean; action: boolean }[];
  things: [place: [number, number], type: number][];
};

/** What each type of preview holds. */
export type Previews = {
  error: { message: string };
  archive: { place: Place; format: Format; count: number };
  frames: Frames;
  sokoban: { levels: Level[] };
  baba: { packs: LevelPack[] };
  map: Scene;
  model: Scene;
  plan: { plan: Plan; textures: string[] };
  values: { content: unknown };
};

export type Preview = {
  type: string;
  place?: Place;
  title?: string;
  problem?: string;
  palette?: string;
  exports?: string[];
};
