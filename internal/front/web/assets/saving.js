// Writes that never undo someone else's unseen.
import { isRefusal, Refusal } from "./api.js";
import { ask, field } from "./dialog.js";
import { el } from "./dom.js";
import { complain, dismissProblem, tell } from "./notices.js";
import { statusNames } from "./words.js";

/** @typedef {Summary & {version: number}} Seen a task as the user saw it */

export class Contested extends Refusal {
  /** @param {Task} latest @param {(keyof Task)[]} fields */
  constructor(latest, fields) {
    super("CONFLICT", `someone else has just changed #${latest.id}`, `It is now in “${statusNames[latest.status]}”.`);
    this.latest = latest;
    this.fields = fields;
  }
}

/** @param {object} record @param {string} name */
const valueOf = (record, name) => JSON.stringify(Reflect.get(record, name) || "");

/**
 * Goes ahead over others' changes to other fields, and throws Contested for changes to the same.
 * @param {import("./api.js").Client} client
 * @param {Seen} seen
 * @param {Partial<Record<keyof Task, unknown>>} changes
 * @returns {Promise<Task>}
 */
export async function saveChanges(client, seen, changes) {
  try {
    return await client.send("PATCH", `tasks/${seen.id}`, { ...changes, if_version: seen.version });
  } catch (error) {
    if (!isRefusal(error, "CONFLICT") || error.details.version === undefined) {
      throw error;
    }
  }
  /** @type {Task} */
  const latest = await client.get(`tasks/${seen.id}`);
  const names = /** @type {(keyof Task)[]} */ (Object.keys(changes));
  const contested = names.filter((name) => ![valueOf(seen, name), valueOf(changes, name)].includes(valueOf(latest, name)));
  if (contested.length > 0) {
    throw new Contested(latest, contested);
  }
  return saveChanges(client, latest, changes);
}

/** By task, what the user's own last move made of it. @type {WeakMap<import("./api.js").Client, Map<number, Promise<Seen | undefined>>>} */
const ownMoves = new WeakMap();

/**
 * Follows any earlier move that the page does not show yet, which would otherwise pass for someone else's.
 * @param {import("./api.js").Client} client
 * @param {Seen} seen
 * @param {Status} status
 * @returns {Promise<boolean>} whether it moved
 */
export async function moveTask(client, seen, status) {
  const moves = ownMoves.get(client) ?? new Map();
  const earlier = Promise.resolve(moves.get(seen.id));
  const moved = earlier.then((own) => move(client, own && own.version > seen.version ? own : seen, status));
  ownMoves.set(client, moves.set(seen.id, moved.then((task) => task ?? earlier)));
  return (await moved) !== undefined;
}

/**
 * Asks for a reason if the status needs one, and says why if the move is refused.
 * @param {import("./api.js").Client} client
 * @param {Seen} seen
 * @param {Status} status
 */
async function move(client, seen, status) {
  /** @type {Task | undefined} */
  let moved;
  dismissProblem();
  if (status === "blocked") {
    const reason = el("input", { required: true });
    const submit = async () => void (moved = await saveChanges(client, seen, { status, blocker_reason: reason.value }));
    await ask({ title: `Block #${seen.id}`, action: "Block", fields: [field("What blocks it?", reason)], submit });
    return moved;
  }
  try {
    moved = await saveChanges(client, seen, { status });
    moved.warnings?.forEach((warning) => tell(`#${seen.id}: ${warning}`));
  } catch (error) {
    complain(error, `#${seen.id} was not moved to “${statusNames[status]}”. `);
  }
  return moved;
}
