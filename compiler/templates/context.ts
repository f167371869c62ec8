import { Context, Drop, type Liquid } from 'liquidjs';
import { limits } from '../../schemas/limits.ts';
import { phrase, PhrasedError } from '../../schemas/phrase.ts';
import { ValueError } from '../errors.ts';
import { describeAbsence, extraNames, lookUp, type Scope } from '../scope.ts';
import { spend, spendOn } from '../slice.ts';
import { LeftOut, Missing, plain, print } from './drops.ts';
import type { Language } from './escaping.ts';

const rangeItems = 1_000_000;
const workingCharacters = 8 * limits.valueBytes;

/** One rendering of one template. It sees only `names`, so what it reads is known before it runs. */
export class TemplateContext extends Context {
  /** Liquid counts ranges and text against one limit, and a range as long as a large text exhausts memory. */
  readonly forFilters: TemplateContext;
  /** An operator gets only values, and learns here the name of one that is null or blank. */
  lastEmptyPath = '';

  constructor(
    liquid: Liquid,
    names: readonly string[],
    readonly scope: Scope,
    readonly language: Language | undefined,
  ) {
    const variables = Object.fromEntries(names.map((name) => [name, variable(name, scope)]));
    super(
      variables,
      liquid.options,
      { sync: true },
      { liquid, memoryLimit: rangeLimiter(liquid), renderLimit: tagLimiter(liquid) },
    );
    const { memoryLimit } = new Context({}, liquid.options, { memoryLimit: workingCharacters });
    this.forFilters = Object.create(this, { memoryLimit: { value: memoryLimit } }) as TemplateContext;
  }

  /** Liquid hands filters the context under its own type. */
  static of(context: Context): TemplateContext {
    if (context instanceof TemplateContext) return context;
    throw new PhrasedError(
      phrase(
        'a filter cannot be used in the name of a property',
        'Im Namen einer Eigenschaft ist kein Filter möglich.',
      ),
    );
  }

  override _get(path: (string | number | Drop)[]): unknown {
    spendOn(path, 2);
    let value = super._get(path.slice(0, 1));
    for (const key of this.keysOf(path)) {
      if (value instanceof Missing || value instanceof LeftOut) return value;
      value = value === null || value === undefined ? undefined : this.readProperty(value, key);
    }
    // A text that a loop has put together may be huge, and its first use copies it.
    if (typeof value === 'string') spend(value.length / 128);
    const isBlank = typeof value === 'string' && value.length < 1000 && value.trim() === '';
    if (value === null || isBlank) this.lastEmptyPath = path.map(print).join('.');
    return value === undefined ? missing(path.map(print), this.scope) : value;
  }

  /** Header names have no letter case, and an answer has them in lower case. */
  private keysOf([root, ...keys]: (string | number | Drop)[]): (string | number | Drop)[] {
    const [part, name, ...rest] = keys;
    const isHeader = root === 'response' && part === 'headers' && this.scope.extra?.response !== undefined;
    return isHeader && typeof name === 'string' ? [part, name.toLowerCase(), ...rest] : keys;
  }

  override readProperty(parent: object, key: string | number | Drop): unknown {
    // Only `forloop` is meant to have properties; other drops would show their methods.
    const isLoop = parent instanceof Drop && 'index0' in parent;
    return super.readProperty(isLoop ? parent : (plain(parent) as object), key);
  }
}

/** Liquid tells this limiter the length of each range before it makes it. */
function rangeLimiter(liquid: Liquid): Context['memoryLimit'] {
  const { memoryLimit } = new Context({}, liquid.options, { memoryLimit: rangeItems });
  const use = memoryLimit.use.bind(memoryLimit);
  memoryLimit.use = (items) => {
    if (Number.isNaN(items))
      throw new ValueError(
        phrase(
          'a range needs a whole number at each end.',
          'Ein Bereich braucht an beiden Enden eine ganze Zahl.',
        ),
      );
    use(items);
    spend(items);
  };
  return memoryLimit;
}

/** Liquid asks this limiter before each tag and each round of a loop. The limit of time is the server's affair. */
function tagLimiter(liquid: Liquid): Context['renderLimit'] {
  return Object.assign(new Context({}, liquid.options).renderLimit, { check: () => spend(30) });
}

function variable(name: string, scope: Scope): unknown {
  const value = lookUp(name, scope);
  return value === undefined ? missing([name], scope) : value;
}

function missing(path: string[], scope: Scope): Missing {
  const [root = ''] = path;
  const isExtra = extraNames.includes(root) || Object.hasOwn(scope.extra ?? {}, root);
  return new Missing(describeAbsence(path, scope), !isExtra);
}

/** A filter that is ours: it gets values as they come, drops included. */
export type Filter = (context: TemplateContext, value: unknown, ...args: unknown[]) => unknown;
