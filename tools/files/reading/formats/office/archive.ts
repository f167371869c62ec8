import { posix } from 'node:path';
import { unzipSync } from 'fflate';
import { decodeText } from '../../../../../schemas/encodings.ts';
import { describeBytes } from '../../../../../schemas/limits.ts';
import { phrase } from '../../../../../schemas/phrase.ts';
import { Unreadable } from '../../reading.ts';
import { childrenOf, type Element, parseElements } from './elements.ts';

const mostUnpackedBytes = 128 * 2 ** 20;

interface Relationship {
  /** The last word of its type, such as `styles`, which is the same in Strict files. */
  type: string;
  /** The path of a part, or an address outside the file. */
  target: string;
}

/** The relationships of one part, by id. */
export type Relationships = Map<string | undefined, Relationship>;

/** The zip file that an office document is. Only the parts that are asked for are unpacked. */
export class Archive {
  private readonly bytes: Uint8Array;
  /** The name of each entry by its path in lower case. Some programs write backslashes. */
  private readonly names = new Map<string, string>();
  private unpackedBytes = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    unzipSync(bytes, {
      filter: ({ name }) => {
        this.names.set(name.replaceAll('\\', '/').toLowerCase(), name);
        return false;
      },
    });
  }

  has(path: string): boolean {
    return this.names.has(path.toLowerCase());
  }

  bytesOf(path: string): Uint8Array | undefined {
    const wanted = this.names.get(path.toLowerCase());
    const parts = unzipSync(this.bytes, {
      filter: ({ name, originalSize }) => {
        if (name !== wanted) return false;
        // The library unpacks no more than the size that the file states.
        this.unpackedBytes += originalSize;
        if (this.unpackedBytes <= mostUnpackedBytes) return true;
        throw new Unreadable(
          phrase(
            `unpacks to more than the limit of ${describeBytes(mostUnpackedBytes)}. Split it into smaller files.`,
            `ist entpackt größer als die Grenze von ${describeBytes(mostUnpackedBytes)}. Teilen Sie die Datei in kleinere auf.`,
          ),
        );
      },
    });
    return Object.values(parts)[0];
  }

  /** Throws if the part is missing or broken, since what it held would be lost unnoticed. */
  parse(path: string, visitors?: Parameters<typeof parseElements>[1]): Element {
    const bytes = this.bytesOf(path);
    const xml = bytes && decodeText(bytes);
    if (!xml) throw new Error(`The part ${path} is missing or is not text.`);
    return parseElements(xml, visitors);
  }

  relationshipsOf(path: string): Relationships {
    const folder = posix.dirname(path);
    const list = posix.join(folder, '_rels', `${posix.basename(path)}.rels`);
    const entries = this.has(list) ? childrenOf(this.parse(list)) : [];
    return new Map(
      entries.map(({ attributes: { Id, Type = '', Target = '', TargetMode } }) => {
        const target = TargetMode === 'External' ? Target : posix.resolve('/', folder, Target).slice(1);
        return [Id, { type: posix.basename(Type), target }];
      }),
    );
  }

  /** The path of the document or the workbook. */
  mainPart(): string {
    return targetOfType(this.relationshipsOf(''), 'officeDocument') ?? '';
  }

  /** For a part that is optional. Some programs list parts that they do not write. */
  parseRelated(relationships: Relationships, type: string): Element | undefined {
    const path = targetOfType(relationships, type);
    return path !== undefined && this.has(path) ? this.parse(path) : undefined;
  }
}

export function targetOfType(relationships: Relationships, type: string): string | undefined {
  return [...relationships.values()].find((relationship) => relationship.type === type)?.target;
}
