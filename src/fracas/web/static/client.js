// Talking to the server.

export class Refused extends Error {
  constructor(status, faults) {
    super(faults.map((fault) => fault.message).join("\n"));
    this.status = status;
    this.faults = faults;
  }
}

/**
 * @param {string} url
 * @param {{body?: object, token?: string, tag?: string, signal?: AbortSignal, method?: string}} options
 */
export async function send(url, { body, token, tag, signal, method = body ? "POST" : "GET" } = {}) {
  const headers = {};
  if (body) headers["Content-Type"] = "application/json";
  if (token) headers.Authorization = `Bearer ${encodeURIComponent(token)}`;
  if (tag) headers["If-Match"] = `"${tag}"`;
  const response = await fetch(url, { method, headers, signal, body: body && JSON.stringify(body) });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ faults: [{ message: response.statusText }] }));
  throw new Refused(response.status, refusal.faults);
}

export async function ask(url, options) {
  const response = await send(url, options);
  return response.status === 204 ? null : response.json();
}

/** Each line of JSON, as it arrives. */
export async function* stream(url, options) {
  const reader = (await send(url, options)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop();
    for (const part of lines.map((line) => JSON.parse(line))) {
      if (part.faults) throw new Refused(422, part.faults);
      yield part;
    }
  }
}

/** Short enough for a link. The browser's own digests are not offered over plain HTTP. */
export function digest(data) {
  let hash = 0;
  for (const letter of JSON.stringify(data)) hash = (Math.imul(hash, 16_777_619) + letter.codePointAt(0)) | 0;
  return hash;
}

export function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",").at(-1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** Scenarios travel in a link's fragment, so that the server stores nothing and any Fracas can open them. */
export async function pack(data) {
  const squeezed = new Blob([JSON.stringify(data)]).stream().pipeThrough(new CompressionStream("deflate"));
  const text = await base64(await new Response(squeezed).blob());
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpack(text) {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
