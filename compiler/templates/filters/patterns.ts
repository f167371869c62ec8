import { RE2JS, RE2JSException, type Matcher } from 're2js';
import type { Json } from '../../../schemas/json.ts';
import { limits } from '../../../schemas/limits.ts';
import { de, en, joinPhrases, phrase } from '../../../schemas/phrase.ts';
import { BoundedCache } from '../../cache.ts';
import { ValueError } from '../../errors.ts';
import { spend } from '../../slice.ts';
import { aboutValue, quote } from '../../values/text.ts';
import type { Filter, TemplateContext } from '../context.ts';
import { plain, print } from '../drops.ts';

// RE2 never backtracks, so no mail can be written to make a search take exponential time.

/** Few, since each keeps the states that its searches have visited. */
const compiled = new BoundedCache<RE2JS>({ entries: 20, characters: 20 * limits.patternCharacters });

/** Throws a `ValueError` that says what is wrong with the pattern. */
export function compilePattern(source: string): RE2JS {
  return compiled.get(source, () => compile(source));
}

function compile(source: string): RE2JS {
  if (source.length > limits.patternCharacters)
    throw new ValueError(
      phrase(
        `a pattern may have at most ${limits.patternCharacters} characters.`,
        `Ein Muster darf höchstens ${limits.patternCharacters} Zeichen haben.`,
      ),
    );
  // A count such as {1000} repeats what it follows, and a Unicode class has hundreds of ranges.
  const isLarge = /\{\d*,?\d{3}|\)\{|\\p/i.test(source);
  spend(source.length * (isLarge ? 10_000 : 200));
  try {
    return RE2JS.compile(source);
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    const cause = error.message.replace(/^error parsing regexp: /, '');
    const problem = aboutValue(source, `is not a pattern: ${cause}.`, `ist kein gültiges Muster: ${cause}.`);
    const hint = phrase(
      'Patterns have no lookarounds and no backreferences.',
      'Muster kennen keine Lookarounds und keine Rückverweise.',
    );
    throw new ValueError(/\(\?<?[=!]|\\[1-9]/.test(source) ? joinPhrases([problem, hint], ' ') : problem);
  }
}

/** Gives the same matcher at each match. */
function* matchesOf(pattern: RE2JS, text: string): Iterable<Matcher> {
  const matcher = pattern.matcher(text);
  for (let from = 0; ; from = matcher.end()) {
    spend(200 + (text.length - from) * pattern.programSize());
    if (!matcher.find()) return;
    yield matcher;
  }
}

/** Named groups give an object, other groups the first that has matched, and a pattern without any the whole match. */
function valueOf(match: Matcher): Json {
  const named = match.getNamedGroups();
  if (Object.keys(named).length > 0) return { ...named };
  if (match.groupCount() === 0) return match.group();
  const groups = Array.from({ length: match.groupCount() }, (_, index) => match.group(index + 1));
  return groups.find((group) => group !== null) ?? null;
}

function groupOf(match: Matcher, name: string): string {
  const group = /^\d$/.test(name) ? Number(name) : name;
  const exists = typeof group === 'number' ? group <= match.groupCount() : group in match.getNamedGroups();
  if (!exists)
    throw new ValueError(
      phrase(
        `the pattern has no group ${name}. Write $$ for a dollar sign.`,
        `Das Muster hat keine Gruppe ${name}. Schreiben Sie $$ für ein Dollarzeichen.`,
      ),
    );
  return match.group(group) ?? '';
}

type Search = (
  matches: Iterable<Matcher>,
  text: string,
  argument: unknown,
  context: TemplateContext,
) => unknown;

function searching(search: Search): Filter {
  return (context, value, pattern, argument) => {
    if (pattern === undefined)
      throw new ValueError(
        phrase('it needs a pattern in quotes.', 'Nötig ist ein Muster in Anführungszeichen.'),
      );
    if ([value, pattern, argument].includes(null)) return undefined;
    if (typeof plain(value) === 'object')
      throw new ValueError(
        phrase(
          `it needs text, not ${en(quote(plain(value)))}.`,
          `Nötig ist ein Text, nicht ${de(quote(plain(value)))}.`,
        ),
      );
    const text = print(value);
    return search(matchesOf(compilePattern(print(pattern)), text), text, argument, context);
  };
}

export const patternFilters: Record<string, Filter> = {
  regex_test: searching(([first]) => first !== undefined),
  regex_find: searching(([first]) => (first && valueOf(first)) ?? undefined),
  regex_find_all: searching((matches) => Array.from(matches, valueOf)),
  regex_replace: searching((matches, text, replacement, { forFilters }) => {
    const parts = print(replacement).split(/\$(\$|\d|<\w+>)/);
    let [result, from] = ['', 0];
    for (const match of matches) {
      result += text.slice(from, match.start());
      for (const [index, part] of parts.entries()) {
        const piece = index % 2 === 0 || part === '$' ? part : groupOf(match, part.replace(/[<>]/g, ''));
        spend(10 + piece.length);
        forFilters.memoryLimit.use(piece.length);
        result += piece;
      }
      from = match.end();
    }
    return result + text.slice(from);
  }),
};
