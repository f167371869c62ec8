import { Output, TypeGuards, type Template, type Value } from 'liquidjs';
import type { Phrase } from '../../schemas/phrase.ts';
import { BoundedCache } from '../cache.ts';
import { spend, spendOnParsing } from '../slice.ts';
import { analyse, type Reference } from './analyse.ts';
import { liquid } from './liquid.ts';
import { describeSyntaxError } from './liquid-errors.ts';

export interface ParsedTemplate {
  parts: Template[];
  references: Reference[];
  names: string[];
  /** The expression, if the text is one `{{ … }}` and so keeps its value's type. */
  sole?: Value;
}

const cache = new BoundedCache<ParsedTemplate | { problem: Phrase }>({
  entries: 10_000,
  characters: 8_000_000,
});

export function isTemplate(value: unknown): value is string {
  return typeof value === 'string' && (value.includes('{{') || value.includes('{%'));
}

export function parseTemplate(text: string): ParsedTemplate | { problem: Phrase } {
  return cache.get(text, () => {
    spendOnParsing(text, /[{|[(,.]|\n/g, 200);
    try {
      const parts = liquid.parse(text);
      const references = analyse(parts);
      const names = [...new Set(references.map(({ name }) => name))];
      const [first] = parts;
      const sole = parts.length === 1 && first instanceof Output ? first.value : undefined;
      // Liquid appends the filter that prints.
      sole?.filters.pop();
      return { parts, references, names, sole };
    } catch (error) {
      // If the slice has ended, this throws again, so that its end is not cached as the template's problem.
      spend(0);
      return { problem: describeSyntaxError(error) };
    }
  });
}

function soleOf(value: unknown): Value | undefined {
  const parsed = isTemplate(value) ? parseTemplate(value) : undefined;
  return parsed && 'sole' in parsed ? parsed.sole : undefined;
}

/** Whether a template can give anything but text. */
export function keepsType(value: unknown): boolean {
  return soleOf(value) !== undefined;
}

/** The `name` of a template that is exactly `{{ name }}`. */
export function soleName(value: unknown): string | undefined {
  const sole = soleOf(value);
  const [token, more] = sole?.filters.length === 0 ? sole.initial.postfix : [];
  if (more || !TypeGuards.isPropertyAccessToken(token) || token.props.length > 1) return undefined;
  return token.getText().trim();
}

/** Whether a template ends in `default: nil`. */
export function mayBeLeftOut(value: unknown): boolean {
  const [fallback] = soleOf(value)?.filters.findLast(({ name }) => name === 'default')?.args ?? [];
  return TypeGuards.isLiteralToken(fallback) && ['nil', 'null'].includes(fallback.literal);
}
