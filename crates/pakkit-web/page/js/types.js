// The shapes that the server sends and takes. docs/browse.md lists the routes.

/**
 * @typedef {{engine: string, mods?: string[], base?: string, given?: boolean}} Launch
 * @typedef {{path: string, inside?: string[], shallow?: boolean, game?: Launch, layer?: string}} Place
 * @typedef {{place: Place, revision?: number}} Scope Which list of entries a position counts in.
 * @typedef {{id: string, title: string, extensions: string[], write: boolean}} Format
 * @typedef {"archive" | "map" | "marker" | "model" | "picture" | "sound" | "text" | "other"} Kind
 * @typedef {{severity: "warning" | "loss" | "violation", entry: string | null, message: string}} Notice
 */

/**
 * @typedef {object} Session
 * @property {string} root The name of the folder that the server stays under.
 * @property {string} root_prefix Its whole path, as messages spell it.
 * @property {{place: Place, entry: string | null} | null} start
 * @property {boolean} read_only
 * @property {number} max_upload
 * @property {Format[]} formats
 * @property {{id: string, title: string}[]} engines
 * @property {Place[]} unsaved
 */

/**
 * @typedef {object} Summary
 * @property {number} revision
 * @property {Format | null} format
 * @property {Record<string, unknown>} attributes
 * @property {number} count
 * @property {number} size
 * @property {string[]} problems
 * @property {string | null} locked Why the source cannot be edited.
 * @property {boolean} new
 * @property {boolean} changed_on_disk
 * @property {{verb: string, subject: string, problem: string | null}[]} changes
 * @property {Notice[]} notices
 * @property {number} notice_count
 */

/** @typedef {Summary & {scope: Scope, place: Place, session: Session, canEdit: boolean}} Source */

/**
 * @typedef {object} EntryRow
 * @property {number} index
 * @property {string} path
 * @property {Kind} guess
 * @property {number} size
 * @property {number} stored_size
 * @property {string | null} compression
 * @property {Record<string, unknown>} attributes
 * @property {string} [problem]
 * @property {boolean} staged
 */

/**
 * @typedef {{path: string, count: number, size: number, stored_size: number, has_folders: boolean}} FolderRow
 * @typedef {EntryRow | FolderRow} Row
 * @typedef {{folder: string, text?: string, kind?: string, sort?: string, descending?: boolean}} Filter
 * @typedef {{count: number, folder_count: number, size: number, found: number | null, rows: Row[]}} Rows
 * @typedef {{filter: Filter, rows: number[]}} Selection
 * @typedef {{name: string, path: string, is_folder: boolean, kind: Kind, size: number, format: Format | null}} DiskItem
 */

/**
 * @typedef {{width: number, height: number, origin_x: number, origin_y: number, duration: number}} Frame
 * @typedef {{type: "frames", frames: Frame[], cycles: number[][]}} Frames
 * @typedef {{moves: number, pushes: number, valid: boolean, steps: string}} Solution Its steps are in LURD.
 * @typedef {{title: string, boxes: number, rows: string[], solutions: Solution[]}} Level
 * @typedef {{name: string, prizes: number, clears: number, bonuses: number, won: string[]}} LevelPack
 * @typedef {{type: "empty" | "image" | "sound" | "text" | "bytes"}
 *   | {type: "error", message: string}
 *   | {type: "archive", place: Place, format: Format, count: number}
 *   | {type: "sokoban", levels: Level[]}
 *   | {type: "baba", packs: LevelPack[]}
 *   | {type: "values", content: unknown}
 *   | Frames} Preview
 * @typedef {Preview & {title?: string, problem?: string, palette?: string, exports?: string[]}} Described
 * @typedef {EntryRow & {address: string, preview: Described, line?: number}} Details The line is one to point out.
 */

export {};
