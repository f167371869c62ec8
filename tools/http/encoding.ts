import { FileRef } from '../../schemas/definitions/fields.ts';
import type { Placement } from '../../schemas/definitions/integration.ts';
import type { HttpEndpoint } from '../../schemas/definitions/tools.ts';
import {
  isJsonObject,
  own,
  stringifyJson,
  textOrJson,
  type Json,
  type JsonObject,
} from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { contentTypeOf } from '../files/reading/media-type.ts';
import type { ToolContext } from '../tool.ts';
import { pairsOf, type Pair } from './pairs.ts';

interface Body {
  bytes: Buffer;
  type: string;
}

export interface EncodedInput {
  url: URL;
  headers: Record<string, string>;
  body?: Body;
}

type OpenFile = ToolContext['openFile'];

/** Puts each value of the input into the path, the query, a header or the body. */
export async function encodeInput(
  endpoint: HttpEndpoint,
  input: JsonObject,
  openFile: OpenFile,
): Promise<EncodedInput> {
  const { method, bodyFrom, parameters = {} } = endpoint;
  const inPath = new Set<string>();
  const path = endpoint.path.replace(/\{([^{}]+)\}/g, (_placeholder, name: string) => {
    inPath.add(name);
    const value = own(input, name);
    const isList = Array.isArray(value) && own(parameters, name)?.style === 'comma';
    return isList
      ? value.map((item) => pathSegment(name, item)).join() || pathSegment(name, '')
      : pathSegment(name, value);
  });
  const restInBody = !bodyFrom && endpoint.body !== 'none' && method !== 'GET' && method !== 'DELETE';
  const rest = Object.entries(input).filter(([name]) => !inPath.has(name) && name !== bodyFrom);
  const valuesIn = (place: Placement['in'] | 'body') =>
    rest.filter(([name]) => (own(parameters, name)?.in ?? (restInBody ? 'body' : 'query')) === place);

  const url = new URL(endpoint.baseUrl.replace(/\/+$/, '') + path);
  const query = pairsOf(valuesIn('query'), parameters);
  const [pinned] = query.find(([name]) => url.searchParams.has(name)) ?? [];
  if (pinned !== undefined)
    throw new ToolFault(
      'refused',
      phrase(
        `"${pinned}" is set by the tool's path`,
        `„${pinned}“ ist schon durch den Pfad des Werkzeugs festgelegt`,
      ),
    );
  for (const [name, value] of query) url.searchParams.append(name, textOrJson(value));

  const content =
    restInBody || valuesIn('body').length > 0
      ? Object.fromEntries(valuesIn('body'))
      : bodyFrom
        ? own(input, bodyFrom)
        : undefined;
  return {
    url,
    headers: headersOf(pairsOf(valuesIn('header'), parameters)),
    body: content === undefined ? undefined : await encodeBody(endpoint, content, openFile),
  };
}

function pathSegment(name: string, value: Json | undefined): string {
  if (value === undefined || typeof value === 'object' || value === '') {
    throw new ToolFault(
      'refused',
      phrase(
        `"${name}" is part of the path and needs a text or a number`,
        `„${name}“ ist Teil des Pfads und muss ein Text oder eine Zahl sein`,
      ),
    );
  }
  // Some servers decode a slash before they resolve the path, so no part between slashes may be dots.
  if (/(^|[/\\])\.{1,2}($|[/\\])/.test(String(value))) {
    throw new ToolFault(
      'refused',
      phrase(
        `"${name}" is part of the path and cannot be "." or ".."`,
        `„${name}“ ist Teil des Pfads und darf nicht „.“ oder „..“ sein`,
      ),
    );
  }
  return encodeURIComponent(Buffer.from(String(value)).toString());
}

function headersOf(pairs: Pair[]): Record<string, string> {
  const headers = new Map<string, string>();
  for (const [name, value] of pairs) {
    const text = textOrJson(value).trim();
    if (/[^\x20-\x7e]/.test(text)) {
      throw new ToolFault(
        'refused',
        phrase(
          `"${name}" is a header and must be one line of ASCII characters`,
          `„${name}“ ist ein Header und muss eine einzige Zeile aus ASCII-Zeichen sein`,
        ),
      );
    }
    headers.set(name, [headers.get(name) ?? [], text].flat().join());
  }
  return Object.fromEntries(headers);
}

async function encodeBody(endpoint: HttpEndpoint, content: Json, openFile: OpenFile): Promise<Body> {
  const { body: format, bodyFrom = 'body', contentType, parameters } = endpoint;
  if (format === 'json') {
    return { bytes: Buffer.from(stringifyJson(content)), type: contentType ?? 'application/json' };
  }
  if (format === 'raw') {
    const file = await fileIn(bodyFrom, content, openFile);
    if (file) return { bytes: file.bytes, type: contentType ?? contentTypeOf(file) };
    if (typeof content === 'object')
      throw new ToolFault(
        'refused',
        phrase(`"${bodyFrom}" needs a text or a file`, `„${bodyFrom}“ muss ein Text oder eine Datei sein`),
      );
    return { bytes: Buffer.from(textOrJson(content)), type: contentType ?? 'text/plain; charset=utf-8' };
  }
  if (!isJsonObject(content))
    throw new ToolFault(
      'refused',
      phrase(
        `"${bodyFrom}" is a form and needs an object`,
        `„${bodyFrom}“ ist ein Formular und muss ein Objekt sein`,
      ),
    );
  const pairs = pairsOf(Object.entries(content), endpoint.bodyFrom ? {} : parameters);
  if (format === 'multipart') return encodeParts(pairs, openFile);
  const form = new URLSearchParams(pairs.map(([name, value]): [string, string] => [name, textOrJson(value)]));
  return { bytes: Buffer.from(form.toString()), type: 'application/x-www-form-urlencoded' };
}

async function encodeParts(pairs: Pair[], openFile: OpenFile): Promise<Body> {
  const form = new FormData();
  for (const [name, value] of pairs) {
    const file = await fileIn(name, value, openFile);
    if (file) form.append(name, new Blob([file.bytes], { type: contentTypeOf(file) }), file.name);
    else form.append(name, textOrJson(value));
  }
  const encoded = new Response(form);
  return { bytes: Buffer.from(await encoded.arrayBuffer()), type: encoded.headers.get('content-type') ?? '' };
}

async function fileIn(name: string, value: Json, openFile: OpenFile) {
  const file = await openFile(value);
  if (!file && FileRef.safeParse(value).success)
    throw new ToolFault(
      'refused',
      phrase(`"${name}" is no file of this run`, `„${name}“ ist keine Datei dieses Laufs`),
    );
  return file;
}
