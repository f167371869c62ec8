import { limits } from '../../../schemas/limits.ts';

export interface DocumentFile {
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
  tables?: Table[];
}

export type Reading =
  | { kind: 'text'; text: string; tables?: Table[] }
  | { kind: 'image'; mediaType: string }
  | { kind: 'unreadable'; reason: string; isOverBudget?: true };

/** A fault of the file. The message continues the file's name: `"a.pdf" is empty. …` */
export class Unreadable extends Error {}

export function unreadable(name: string, fault: string): Reading {
  return { kind: 'unreadable', reason: `"${name}" ${fault}` };
}

/** The file may be sound, but it needs more time or memory than it was given. */
export function overBudget(name: string, fault: string): Reading {
  return { kind: 'unreadable', reason: `"${name}" ${fault}`, isOverBudget: true };
}

export function requireWithinLimit(characters: number): void {
  if (characters <= limits.documentCharacters) return;
  const limit = limits.documentCharacters.toLocaleString('en-US');
  throw new Unreadable(`has more text than the limit of ${limit} characters. Split it into smaller files.`);
}
