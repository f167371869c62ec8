import { unescape } from 'node:querystring';
import mime from 'mime-types';
import {
  canonicalJson,
  isJsonObject,
  parseForeignJson,
  type Json,
  type JsonObject,
} from '../../schemas/json.ts';
import { ToolFault } from '../faults.ts';
import type { FileContent, SaveFile } from '../service.ts';

const blocksOf = ({ content }: JsonObject) => (Array.isArray(content) ? content.filter(isJsonObject) : []);

/** An embedded resource has the same keys as a block, one level down. */
const innerOf = (block: JsonObject) =>
  block.type === 'resource' && isJsonObject(block.resource) ? block.resource : block;

export function textsOf(result: JsonObject): string[] {
  return blocksOf(result)
    .map((block) => innerOf(block).text)
    .filter((text) => typeof text === 'string');
}

/** A tool's result as steps and models get it. Pictures, sound and other bytes become files of the run. */
export async function presentResult(
  result: JsonObject,
  saveFile: SaveFile,
  { readOnly }: { readOnly: boolean },
): Promise<JsonObject> {
  const text = textsOf(result).join('\n');
  const parsed = jsonIn(text);
  const data = result.structuredContent ?? parsed;
  const lists = { files: [] as Json[], links: [] as Json[], omitted: [] as Json[] };
  for (const [index, block] of blocksOf(result).entries()) {
    const { type, ...link } = block;
    const file = fileIn(innerOf(block), index);
    if (type === 'resource_link') lists.links.push(link);
    else if (file) {
      await saveFile(file).then(
        (saved) => lists.files.push(saved),
        (error: unknown) => {
          // A read can wait for room and be made again. A write has been made, so nothing may hide its answer.
          if (readOnly && !(error instanceof ToolFault)) throw error;
          lists.omitted.push(`${file.name} could not be kept: ${(error as Error).message}`);
        },
      );
    } else if (typeof innerOf(block).text !== 'string')
      lists.omitted.push(`Content of the type ${canonicalJson(type)}`);
  }
  // Servers repeat their data as text, which a model would be paid to read twice.
  const isRepetition = parsed !== undefined && canonicalJson(parsed) === canonicalJson(data);
  return {
    ...(!isRepetition && { text }),
    ...(data !== undefined && { data }),
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
  };
}

function jsonIn(text: string): Json | undefined {
  try {
    return /^\s*[[{]/.test(text) ? parseForeignJson(text) : undefined;
  } catch {
    return undefined;
  }
}

function fileIn({ data, blob = data, mimeType, uri }: JsonObject, index: number): FileContent | undefined {
  if (typeof blob !== 'string') return undefined;
  const type = typeof mimeType === 'string' ? mimeType : 'application/octet-stream';
  const given = typeof uri === 'string' ? (uri.split(/[?#]/)[0]?.split('/').at(-1) ?? '') : '';
  const name = given.includes('.')
    ? unescape(given)
    : `content-${index + 1}.${mime.extension(type) || 'bin'}`;
  return { name, type, bytes: Buffer.from(blob, 'base64') };
}
