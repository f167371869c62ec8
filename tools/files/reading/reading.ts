import { limits } from '../../../schemas/limits.ts';
import { de, en, phrase, PhrasedError, type Phrase } from '../../../schemas/phrase.ts';
import type { Layout } from './pages/layout.ts';

export interface Encodings {
  /** As the mail or the upload that brought the file declared it. */
  encoding?: string;
  /** As a workflow names it, which outranks all but a byte order mark. */
  chosenEncoding?: string;
}

export interface DocumentFile extends Encodings {
  name: string;
  type: string;
  bytes: Uint8Array;
}

export interface Table {
  name?: string;
  rows: string[][];
}

export interface Content {
  text: string;
  /** The text without what a person does not see, such as hidden rows. Only if the two differ. */
  visibleText?: string;
  tables?: Table[];
  /** Only PDFs and pictures have pages. */
  layout?: Layout;
  /** Its pages show only pictures, so `text` holds nothing but notes. */
  isWordless?: true;
}

export interface Refused {
  kind: 'unreadable';
  reason: Phrase;
  /** The file may be sound, but it needs more than it was given: time or memory, or a number of pages. */
  exceeded?: 'resources' | 'pages';
}

/** An `image` is a picture, or a PDF of pictures, in which OCR found no text. */
export type Reading = ({ kind: 'text' } & Content) | { kind: 'image'; layout?: Layout } | Refused;

export function isRefused(outcome: unknown): outcome is Refused {
  return (outcome as Partial<Refused> | null | undefined)?.kind === 'unreadable';
}

/** A fault of the file. The message continues the file's name: `"a.pdf" is empty. …` */
export class Unreadable extends PhrasedError {}

export function unreadable(name: string, fault: Phrase): Refused {
  return { kind: 'unreadable', reason: phrase(`"${name}" ${en(fault)}`, `„${name}“ ${de(fault)}`) };
}

export function requireWithinLimit(characters: number, most: number = limits.documentCharacters): void {
  if (characters <= most) return;
  throw new Unreadable(
    phrase(
      `has more text than the limit of ${most.toLocaleString('en-US')} characters. Split it into smaller files.`,
      `hat mehr Text als die möglichen ${most.toLocaleString('de')} Zeichen. Teilen Sie die Datei in kleinere auf.`,
    ),
  );
}

export function requireAtMost(count: number, limit: number, what: Phrase): void {
  if (count > limit)
    throw new Unreadable(
      phrase(
        `has more than the limit of ${limit.toLocaleString('en-US')} ${en(what)}. Split it.`,
        `hat mehr als die möglichen ${limit.toLocaleString('de')} ${de(what)}. Teilen Sie die Datei auf.`,
      ),
    );
}
