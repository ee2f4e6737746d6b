// A file may have hundreds of neighbours. This folds them into a few rows.

/**
 * One file, a folder of several, or the rest of a folder.
 * @typedef {{path: string, kind: "file" | "folder" | "rest", files: MappedFile[]}} Row
 */

const rowsAtFirst = 12;

/** @param {MappedFile[]} files */
export const usesOf = (files) => files.reduce((sum, file) => sum + file.use_count, 0);

/** @param {MappedFile[]} files */
export const tasksOf = (files) => new Set(files.flatMap((file) => file.tasks.map(({ id }) => id))).size;

/** The longest folder that holds them all, with its last slash. @param {MappedFile[]} files */
function commonFolder(files) {
  let folder = files[0]?.path.replace(/[^/]*$/, "") ?? "";
  while (!files.every(({ path }) => path.startsWith(folder))) {
    folder = folder.replace(/[^/]*\/$/, "");
  }
  return folder;
}

/** @param {MappedFile[]} files @returns {Row} */
const rowOf = (files) => (files.length === 1 && files[0] ? { path: files[0].path, kind: "file", files } : { path: commonFolder(files), kind: "folder", files });

/** Open tasks first, and then the most used. @param {Row} a @param {Row} b */
const byInterest = (a, b) => Math.sign(tasksOf(b.files)) - Math.sign(tasksOf(a.files)) || usesOf(b.files) - usesOf(a.files);

/** Goes one level down. @param {Row} row @returns {Row[]} */
function split({ path, files }) {
  const parts = Map.groupBy(files, (file) => file.path.slice(path.length).split("/")[0]);
  return [...parts.values()].map(rowOf);
}

/** @param {Row} row */
export const keyOf = (row) => `${row.kind} ${row.path}`;

/** Splits a folder, and keeps only its most interesting parts apart unless the user wants the rest. @param {Row} folder @param {Set<string>} opened */
function open(folder, opened) {
  const parts = split(folder).sort(byInterest);
  /** @type {Row} */
  const rest = { path: folder.path, kind: "rest", files: parts.slice(rowsAtFirst - 1).flatMap((part) => part.files) };
  return parts.length > rowsAtFirst && !opened.has(keyOf(rest)) ? [...parts.slice(0, rowsAtFirst - 1), rest] : parts;
}

/**
 * @param {MappedFile[]} files
 * @param {Set<string>} opened the keys of the rows that the user has opened
 * @returns {Row[]} by path
 */
export function rowsOf(files, opened) {
  let rows = files.length > 1 ? open(rowOf(files), opened) : files.map((file) => rowOf([file]));
  /** @param {(row: Row) => boolean} isWanted */
  const openAll = (isWanted) => {
    for (let next; (next = rows.toSorted(byInterest).find((row) => row.kind === "folder" && isWanted(row))); ) {
      rows = rows.toSpliced(rows.indexOf(next), 1, ...open(next, opened));
    }
  };
  openAll((row) => rows.length - 1 + split(row).length <= rowsAtFirst);
  openAll((row) => opened.has(keyOf(row)));
  /** @param {Row} row */
  const place = (row) => (row.kind === "rest" ? `${row.path}\uffff` : row.path);
  return rows.sort((a, b) => (place(a) < place(b) ? -1 : 1));
}
