// Talking to Hearth. Another program may answer at its address, so each call first asks for proof.

import { ADDRESS } from "./address.js";
import { load, save } from "./storage.js";

const PATIENCE_MS = 20_000; // Chromium stops a worker whose request takes 30 s
const FRONT_FAILURES = [502, 504];

/** Whether Hearth is on another computer. */
export const IS_REMOTE = ADDRESS.startsWith("https:");

/** @type {Record<Exclude<Connection, "connected">, string>} */
export const TROUBLE = {
  unpaired: "This browser is not paired with Hearth yet.",
  down: IS_REMOTE ? "Hearth cannot be reached." : "Hearth is not running.",
  stranger:
    `The program ${IS_REMOTE ? "at Hearth’s address" : "on Hearth’s port"} does not know this ` +
    "browser, so it is told nothing. " +
    "If you revoked the pairing, pair again.",
};

/** Hearth was not reached, and nothing personal was sent to anyone else. */
export class Unreachable extends Error {
  /** @param {keyof typeof TROUBLE} connection */
  constructor(connection) {
    super(TROUBLE[connection]);
    this.connection = connection;
  }
}

/** Hearth answered with an error. */
export class Refused extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * Call the JSON API. The fields of a GET go in the query string.
 * @param {"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} method
 * @param {string} path
 * @param {Record<string, any>} [fields]
 */
export async function api(method, path, fields = {}) {
  return contentOf(await request(method, path, fields, await provenToken()));
}

/** @returns {Promise<Connection>} */
export async function connection() {
  try {
    await provenToken();
    return "connected";
  } catch (error) {
    if (error instanceof Unreachable) return error.connection;
    throw error;
  }
}

/** Whether any program at all answers at the address. */
export const isListening = () => request("GET", "/healthz", {}).then(Boolean, () => false);

/**
 * @param {string} code
 * @param {string} name how Hearth lists this pairing
 */
export async function pair(code, name) {
  const { id, token } = await contentOf(await request("POST", "/api/pair", { code, name }));
  await save({ pairing: { id, token } });
}

/** The search cookie lets the address bar in. It goes whenever the user clears cookies. */
export const renewCookie = () => api("POST", "/api/session");

/**
 * For `catch`: what failed because Hearth is away is tried again later.
 * @param {unknown} error
 */
export function unlessAway(error) {
  const away = error instanceof Unreachable || (error instanceof Refused && error.status === 503);
  if (!away) throw error;
}

/** The token, once whoever answers has shown that it knows it already. */
async function provenToken() {
  const pairing = await load("pairing");
  if (!pairing) throw new Unreachable("unpaired");
  const nonce = crypto.randomUUID();
  const reply = await request("POST", "/api/hello", { id: pairing.id, nonce });
  const answer = await reply.json().catch(() => null);
  const place = IS_REMOTE ? ADDRESS : new URL(ADDRESS).port || 80;
  const expected = await hmac(pairing.token, `${nonce}:${place}`);
  if (answer?.proof !== expected) throw new Unreachable("stranger");
  return pairing.token;
}

/**
 * @param {string} secret
 * @param {string} message
 */
async function hmac(secret, message) {
  const utf8 = new TextEncoder();
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", utf8.encode(secret), algorithm, false, ["sign"]);
  const digest = new Uint8Array(await crypto.subtle.sign("HMAC", key, utf8.encode(message)));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Record<string, any>} fields
 * @param {string} [token]
 */
async function request(method, path, fields, token) {
  const url = new URL(path, ADDRESS);
  if (method === "GET") url.search = String(new URLSearchParams(fields));
  const reply = await fetch(url, {
    method,
    headers: {
      "Content-Type": "application/json",
      ...(token && { Authorization: `Bearer ${token}` }),
    },
    body: method === "GET" ? null : JSON.stringify(fields, wellFormed),
    credentials: token ? "include" : "omit", // the cookie is a secret too
    redirect: "error",
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => null);
  if (!reply || FRONT_FAILURES.includes(reply.status)) throw new Unreachable("down");
  return reply;
}

/**
 * Text that was cut in the middle of an emoji is not valid UTF-8.
 * @param {string} _name
 * @param {unknown} value
 */
const wellFormed = (_name, value) => (typeof value === "string" ? value.toWellFormed() : value);

/** @param {Response} reply */
async function contentOf(reply) {
  const content = await reply.json().catch(() => {
    throw new Unreachable("stranger");
  });
  if (!reply.ok) throw new Refused(content.error, reply.status);
  return content;
}
