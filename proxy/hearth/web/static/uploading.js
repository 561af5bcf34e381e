// Sending a file that may be larger than one request can hold.

import { api, request } from "./lib.js";

/** Resolves to the id by which an import or a restore names the file. */
export async function uploadInPieces(file, onProgress, signal) {
  const { id, piece } = await api("POST", "/api/uploads", { name: file.name, size: file.size });
  for (let offset = 0; offset < file.size; offset += piece) {
    onProgress?.(offset / file.size);
    const body = await file.slice(offset, offset + piece).arrayBuffer();
    await request(`/api/uploads/${id}?offset=${offset}`, { method: "PUT", body, signal });
  }
  return id;
}
