import { FileRef } from '../../schemas/definitions/fields.ts';
import type { HttpEndpoint } from '../../schemas/definitions/tools.ts';
import { own, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { ToolFault } from '../faults.ts';
import type { ToolContext } from '../tool.ts';

interface EncodedInput {
  url: URL;
  body?: { bytes: Buffer; type: string };
}

/** Puts each value of the input into the path, the query or the body. */
export async function encodeInput(
  endpoint: HttpEndpoint,
  input: JsonObject,
  openFile: ToolContext['openFile'],
): Promise<EncodedInput> {
  const inPath = new Set<string>();
  const path = endpoint.path.replace(/\{([^{}]+)\}/g, (_placeholder, name: string) => {
    inPath.add(name);
    return pathSegment(name, own(input, name));
  });
  const url = new URL(endpoint.baseUrl.replace(/\/+$/, '') + path);
  const rest = Object.fromEntries(Object.entries(input).filter(([name]) => !inPath.has(name)));
  if (endpoint.method !== 'GET' && endpoint.method !== 'DELETE') {
    return { url, body: await encodeBody(endpoint.body, rest, openFile) };
  }
  const pinned = Object.keys(rest).find((name) => url.searchParams.has(name));
  if (pinned !== undefined) throw new ToolFault('refused', `"${pinned}" is set by the tool's path`);
  for (const [name, value] of pairs(rest)) url.searchParams.append(name, asText(value));
  return { url };
}

function pathSegment(name: string, value: Json | undefined): string {
  if (value === undefined || typeof value === 'object' || value === '') {
    throw new ToolFault('refused', `"${name}" is part of the path and needs a text or a number`);
  }
  // Some servers decode a slash before they resolve the path, so no part between slashes may be dots.
  if (/(^|[/\\])\.{1,2}($|[/\\])/.test(String(value))) {
    throw new ToolFault('refused', `"${name}" is part of the path and cannot be "." or ".."`);
  }
  return encodeURIComponent(Buffer.from(String(value)).toString());
}

async function encodeBody(
  format: HttpEndpoint['body'],
  values: JsonObject,
  openFile: ToolContext['openFile'],
) {
  switch (format) {
    case 'json':
      return { bytes: Buffer.from(stringifyJson(values)), type: 'application/json' };
    case 'form': {
      const form = new URLSearchParams(
        pairs(values).map(([name, value]): [string, string] => [name, asText(value)]),
      );
      return { bytes: Buffer.from(form.toString()), type: 'application/x-www-form-urlencoded' };
    }
    case 'multipart': {
      const form = new FormData();
      for (const [name, value] of pairs(values)) {
        const file = await openFile(value);
        if (file) form.append(name, new Blob([file.bytes], { type: file.type }), file.name);
        else if (FileRef.safeParse(value).success)
          throw new ToolFault('refused', `"${name}" is no file of this run`);
        else form.append(name, asText(value));
      }
      const encoded = new Response(form);
      return {
        bytes: Buffer.from(await encoded.arrayBuffer()),
        type: encoded.headers.get('content-type') ?? '',
      };
    }
  }
}

/** A list repeats its name, and null is left out. */
function pairs(values: JsonObject): [string, Json][] {
  return Object.entries(values)
    .flatMap(([name, value]) =>
      (Array.isArray(value) ? value : [value]).map((item): [string, Json] => [name, item]),
    )
    .filter(([, value]) => value !== null);
}

function asText(value: Json): string {
  return typeof value === 'string' ? value : stringifyJson(value);
}
