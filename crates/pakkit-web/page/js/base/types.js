// The shapes that the page works with. docs/browse.md lists the routes.

/** @import * as library from "./library.js" */
/** @import * as replies from "./replies.js" */

/**
 * @typedef {library.Format} Format
 * @typedef {library.Notice} Notice
 * @typedef {replies.DiskItem} DiskItem
 * @typedef {replies.EntryRow} EntryRow
 * @typedef {replies.FolderRow} FolderRow
 * @typedef {replies.Place} Place
 * @typedef {replies.Row} Row
 * @typedef {replies.Rows} Rows
 * @typedef {replies.Session} Session
 * @typedef {replies.Summary} Summary
 */

/**
 * @typedef {{place: Place, revision?: number}} Scope Which list of entries a position counts in.
 * @typedef {Summary & {scope: Scope, place: Place, session: Session, canEdit: boolean}} Source
 * @typedef {{folder: string, text?: string, kind?: string, sort?: string, descending?: boolean}} Filter
 * @typedef {{filter: Filter, rows: number[]}} Selection
 * @typedef {replies.Details & {line?: number}} Details The line is one to point out.
 */

export {};
