// The calls to the server, and its news.
import { untilReleased } from "./pacing.js";

export class Refusal extends Error {
  /** @param {string} code @param {string} message @param {string} suggestion @param {Record<string, unknown>} details */
  constructor(code, message, suggestion, details = {}) {
    super(message);
    this.code = code;
    this.suggestion = suggestion;
    this.details = details;
  }
}

/** @param {unknown} error @param {string} code @returns {error is Refusal} */
export const isRefusal = (error, code) => error instanceof Refusal && error.code === code;

/** @typedef {Record<string, string | number | boolean | undefined>} Query */

/**
 * @param {string} method
 * @param {string} path
 * @param {Query} query
 * @param {object} [body]
 */
export async function request(method, path, query = {}, body) {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined || value === "" ? [] : [[name, String(value)]]));
  let response, result;
  try {
    response = await fetch(`/api/${path}?${new URLSearchParams(given)}`, { method, body: body && JSON.stringify(body) });
    result = await response.json();
  } catch {
    const doubt = method === "GET" ? "" : " The change may or may not have been made.";
    throw new Refusal("OFFLINE", "xfile does not answer", `Check that xfile board still runs.${doubt}`);
  }
  await untilReleased();
  if (!response.ok) {
    throw new Refusal(result.error.code, result.error.message, result.suggestion, result.error.details);
  }
  return result;
}

/** One project, as the pages use it. */
export class Client {
  /** @param {Project} project @param {string} user @param {() => void} wrote is called after each write, which may have changed anything */
  constructor(project, user, wrote) {
    this.project = project;
    this.user = user;
    this.wrote = wrote;
  }

  /** @param {string} path @param {Query} query */
  get(path, query = {}) {
    return request("GET", path, { ...query, project_id: this.project.id });
  }

  /** @param {string} method @param {string} path @param {object} body */
  send(method, path, body = {}) {
    return request(method, path, { project_id: this.project.id }, body).finally(this.wrote);
  }

  /** The address of one of its pages. @param {string} page @param {Record<string, string>} query */
  href(page, query = {}) {
    const search = String(new URLSearchParams(query));
    return `#/${this.project.id}/${page}${search && "?"}${search}`;
  }

  /**
   * Tells what has changed, or may have after a lost connection, until the returned function is called.
   * @param {(topics: Topic[]) => void} changed
   */
  follow(changed) {
    /** @type {Topic[]} */
    const topics = ["tasks", "attempts", "code"];
    /** @type {EventSource | undefined} */
    let source;
    let retry = 0;
    const disconnect = () => {
      source?.close();
      clearTimeout(retry);
    };
    const connect = () => {
      disconnect();
      if (document.hidden) {
        return; // a browser allows all tabs together six connections
      }
      /** @type {Partial<Record<Topic, unknown>>} */
      let known = {};
      source = new EventSource(`/api/events?project_id=${encodeURIComponent(this.project.id)}`);
      source.onmessage = (event) => {
        const marks = JSON.parse(event.data);
        changed(topics.filter((topic) => marks[topic] !== known[topic]));
        known = marks;
      };
      source.onerror = () => {
        disconnect(); // by itself it would give up after a refusal
        changed(topics);
        retry = setTimeout(connect, 1500);
      };
    };
    document.addEventListener("visibilitychange", connect);
    connect();
    return () => {
      document.removeEventListener("visibilitychange", connect);
      disconnect();
    };
  }
}
