// Made from the server's Rust types by `BLESS=1 cargo test -p pakkit-web`. Do not edit.

import type * as library from "./library.js";

export type Place = {
/**
 * A file or a folder under the root, with `/` between its steps.
 */
path: string,
/**
 * The entries to step into, outermost first. Each is a name or a position such as `#17`.
 */
inside?: Array<string>,
/**
 * Of a folder, only the files that lie directly in it.
 */
shallow?: boolean,
/**
 * Sees the path as this engine does.
 */
game?: GameChoice,
/**
 * One of the game's packs or folders, in place of the merged tree.
 */
layer?: string, };

export type GameChoice = { engine: string, mods: Array<string>, base: string | null,
/**
 * The system that the game runs on, if not this one.
 */
host?: System | null,
/**
 * The engine's settings by id. The value of a switch is empty.
 */
settings?: Array<[string, string]>,
/**
 * Takes the mods and all other settings from the command line instead.
 */
given: boolean, };

export type System = "linux" | "macos" | "windows";

export type Session = {
/**
 * The name of the folder that the server stays under.
 */
root: string,
/**
 * Its whole path, as messages spell it.
 */
root_prefix: string, start: Start | null, read_only: boolean, max_upload: number, formats: library.Format[], engines: Array<EngineInfo>, unsaved: Array<Place>, };

export type Start = { place: Place, entry: string | null, };

export type EngineInfo = { id: string, title: string, base: string | null,
/**
 * What its game is called, if that is a file with the mods beside it.
 */
game_file: string | null, has_patches: boolean, settings: Array<SettingInfo>, };

export type SettingInfo = { id: string, label: string, description: string,
/**
 * A switch has none.
 */
value_name: string | null, is_repeatable: boolean, };

export type Summary = { revision: number, format: library.Format | null, attributes: Record<string, unknown>, count: number, size: number,
/**
 * Whether there are maps or models, whose references can be followed.
 */
has_maps: boolean, problems: Array<string>,
/**
 * Why the source cannot be edited.
 */
locked: string | null, new: boolean, changed_on_disk: boolean, changes: Array<ChangeInfo>, notices: library.Notice[], notice_count: number, };

export type ChangeInfo = { verb: string, subject: string, problem: string | null, };

export type DiskItem = { name: string, path: string, is_folder: boolean, kind: library.Kind, size: number,
/**
 * The pack format that the contents show.
 */
format: library.Format | null, };

export type Rows = { count: number, folder_count: number, size: number, found: number | null, rows: Array<Row>, };

export type Row = EntryRow | FolderRow;

export type EntryRow = { index: number, path: string, guess: library.Kind, staged: boolean, } & library.Entry;

export type FolderRow = {
/**
 * The whole path, with its closing `/`.
 */
path: string, count: number, size: number, stored_size: number, has_folders: boolean, };

export type Details = {
/**
 * What finds the entry again.
 */
address: string, preview: library.Preview, index: number, path: string, guess: library.Kind, staged: boolean, } & library.Entry;

export type Stretch = { text: string, start: number, end: number,
/**
 * The number of the line that it starts in.
 */
line: number,
/**
 * About how many bytes follow.
 */
left: number, };

export type Guess = {
/**
 * The engine of the game in the folder, if that leaves no doubt.
 */
engine: string | null,
/**
 * Each engine that fits, with the path of its game: the folder, or a file in it.
 */
games: Array<[string, string]>, };

export type Hits = { complete: boolean, hits: library.Hit[], failures: Array<string>, };

export type Differences = { changes: Array<Difference>,
/**
 * The attributes of the archives that differ.
 */
attributes: Array<string>, failures: Array<string>, };

export type Difference = { name: string, how: How,
/**
 * The old name of what was moved.
 */
from?: string, old: Version | null, new: Version | null, };

export type How = "added" | "removed" | "changed" | "moved" | "reordered";

export type Version = {
/**
 * The position of each nested archive on the way, and then that of the entry.
 */
positions: Array<number>, size: number, };

export type NeedsReport = { needs: Array<library.Need>, unused: Array<library.Unused>, warnings: Array<string>, problems: Array<string>,
/**
 * All that there are to choose from.
 */
maps: Array<string>,
/**
 * The usual one for a bundle.
 */
extension: string, has_download_list: boolean, };
