import {
  CaseTag,
  ForTag,
  IfTag,
  toValueSync,
  TypeGuards,
  UnlessTag,
  Value,
  type Template,
  type Token,
} from 'liquidjs';
import { parseNumber } from '../../schemas/json.ts';
import { phrase, PhrasedError } from '../../schemas/phrase.ts';
import { Missing, missingAsNull, Undecided } from './drops.ts';
import { liquid } from './liquid.ts';
import type { Expression } from './filters/lists.ts';
import { compilePattern } from './filters/patterns.ts';
import { isSame } from './operators.ts';

/** One use of a variable in a template. */
export interface Reference {
  name: string;
  /** Where the name begins in the template's text. */
  at: number;
  /** The first key below it, as `to` in `input.to`. */
  key?: string;
  /** Where that key begins. */
  keyAt?: number;
  /** The keys that are read of its items, if it is a list: in a loop over it, by a filter, or as in `lines[0].name`. */
  itemKeys?: string[];
  /** Where each of them begins. */
  itemKeysAt?: number[];
  /** The template copes without it: it has a `default`, or an `if` asks for it. */
  optional: boolean;
  /** It is a `default`, needed only when these have no value. */
  fallbackFor: string[];
  /** Some branch assigns this name, so it need not be a field. */
  maybeLocal: boolean;
  /** The quoted text that it is ordered against, as in `amount > "1000"`. */
  bound?: string;
}

interface Place {
  locals: ReadonlySet<string>;
  /** The variables of the enclosing loops, each with the use of the list that it goes through. */
  loops: ReadonlyMap<string, Reference | undefined>;
  /** The names that the enclosing conditions ask for. */
  asked: ReadonlySet<string>;
  optional: boolean;
  fallbackFor: string[];
  /** Where the quoted expression begins, inside one. Its tokens count from there. */
  offset?: number;
}

const takesItemKey = /^(map|sum|where|reject|find|find_index|has|group_by|sort|sort_natural|uniq)$/;
const keepsItems = /^(where|reject|sort|sort_natural|uniq|reverse|slice)$/;
const needsArgument =
  /^(default|plus|minus|times|divided_by|modulo|at_least|at_most|append|prepend|date_(add|subtract|diff)|(start|end)_of|regex_.*)$/;

/**
 * Lists the variables that parsed Liquid reads, and throws on what would hide one. On the way it adapts
 * what Liquid has no option for: long number literals, conditions on a missing value, the equality of `case`,
 * and the expressions of filters.
 */
export function analyse(templates: Template[]): Reference[] {
  const analysis = new Analysis();
  analysis.block(
    templates,
    { locals: new Set(), loops: new Map(), asked: new Set(), optional: false, fallbackFor: [] },
    true,
  );
  return analysis.references;
}

class Analysis {
  readonly references: Reference[] = [];
  private readonly assigned = new Set<string>();

  block(templates: Template[], outer: Place, isTop = false): void {
    const locals = new Set(outer.locals);
    const place = { ...outer, locals };
    for (const template of templates) {
      const isCondition = template instanceof IfTag || template instanceof UnlessTag;
      const start = this.references.length;
      for (const argument of template.arguments?.() ?? []) {
        if (!(argument instanceof Value)) this.token(argument, place);
        else if (isCondition) this.condition(argument, place);
        else this.value(argument, place);
      }
      adaptCase(template);
      if (template.children) {
        this.block(toValueSync(template.children(false, true)), {
          ...place,
          locals: new Set([...locals, ...(template.blockScope?.() ?? [])]),
          loops:
            template instanceof ForTag
              ? new Map(place.loops).set(template.variable, this.wholeAt(start, template.collection))
              : place.loops,
          asked: isCondition ? new Set([...place.asked, ...this.namesSince(start)]) : place.asked,
        });
      }
      for (const { content } of template.localScope?.() ?? []) {
        // Liquid lists the children of all branches as one, so only the top level is sure to have run.
        (isTop ? locals : this.assigned).add(content);
      }
    }
  }

  /** The reference at `index`, if `token` is nothing but its name. */
  private wholeAt(index: number, token: Token | undefined): Reference | undefined {
    const reference = this.references[index];
    return reference?.name === token?.getText().trim() ? reference : undefined;
  }

  private namesSince(start: number): string[] {
    return this.references.slice(start).map(({ name }) => name);
  }

  private condition(value: Value, place: Place): void {
    this.value(value, { ...place, optional: true });
    const evaluate = value.value.bind(value);
    value.value = (context) => missingAsNull(toValueSync(evaluate(context)));
  }

  private value({ initial, filters }: Value, place: Place): void {
    const operators = initial.postfix.filter(TypeGuards.isOperatorToken);
    const operands = initial.postfix.length - operators.length;
    if (operands !== operators.filter(({ operator }) => operator !== 'not').length + 1) {
      throw new PhrasedError(
        phrase(
          'expected one value, with "|" before each filter and quotes around text',
          'Erwartet wird ein einzelner Wert, mit „|“ vor jedem Filter und Text in Anführungszeichen',
        ),
      );
    }
    const start = this.references.length;
    const lastDefault = filters.findLastIndex(({ name }) => name === 'default');
    this.operands(
      initial.postfix,
      { ...place, optional: place.optional || lastDefault >= 0 },
      lastDefault >= 0,
    );

    let list = initial.postfix.length === 1 ? this.wholeAt(start, initial.postfix[0]) : undefined;
    filters.forEach(({ name, args }, index) => {
      const fallbackFor = name === 'default' ? this.namesSince(start) : [];
      const here = { ...place, optional: place.optional || index < lastDefault, fallbackFor };
      const tokens = args.map((argument) => (Array.isArray(argument) ? argument[1] : argument));
      for (const token of tokens) if (token) this.token(token, here);
      if (needsArgument.test(name) && !tokens.length)
        throw new PhrasedError(
          phrase(
            `"${name}" needs a value after a colon`,
            `„${name}“ braucht einen Wert nach einem Doppelpunkt`,
          ),
        );
      if (takesItemKey.test(name) && TypeGuards.isQuotedToken(tokens[0]))
        addItemKey(list, tokens[0].content.split(/[.[]/)[0] || undefined, beginOf(tokens[0], place.offset));
      if (!keepsItems.test(name)) list = undefined;
      if (name.startsWith('regex_')) readPattern(tokens[0]);
      if (name.endsWith('_exp')) this.expression(name, tokens, here);
    });
  }

  /** An operand of `<` or `>` needs a value even in a condition, unless the condition also asks for it. */
  private operands(postfix: Token[], place: Place, hasDefault: boolean): void {
    const asked = new Set<string>();
    const ordered: Reference[] = [];
    postfix.forEach((token, index) => {
      const start = this.references.length;
      this.token(token, place);
      const found = this.references.slice(start);
      const other = orderedAgainst(postfix, index);
      if (!other) {
        for (const { name } of found) asked.add(name);
        return;
      }
      ordered.push(...found);
      if (found[0] && TypeGuards.isQuotedToken(other)) found[0].bound = other.content;
    });
    for (const reference of hasDefault ? [] : ordered)
      reference.optional = asked.has(reference.name) || place.asked.has(reference.name);
  }

  /** Filters such as `where_exp` parse an argument as Liquid, so it must not come from a value. */
  private expression(filter: string, [item, source]: (Token | undefined)[], place: Place): void {
    if (!TypeGuards.isQuotedToken(item) || !TypeGuards.isQuotedToken(source)) {
      throw new PhrasedError(
        phrase(
          `"${filter}" needs a name and an expression, both in quotes`,
          `„${filter}“ braucht einen Namen und einen Ausdruck, beide in Anführungszeichen`,
        ),
      );
    }
    const locals = new Set([...place.locals, item.content]);
    const loops = new Map(place.loops).set(item.content, undefined);
    const value = new Value(source.content, liquid);
    this.value(value, { ...place, locals, loops, offset: (place.offset ?? 0) + source.begin + 1 });
    const evaluate: Expression = (context) => toValueSync(value.value(context));
    Object.assign(source, { content: evaluate });
  }

  private token(token: Token, place: Place): void {
    if (TypeGuards.isNumberToken(token)) {
      Object.assign(token, { content: parseNumber(token.getText().replace(/^\+/, '')) });
    } else if (TypeGuards.isFilteredValueToken(token)) {
      this.value(new Value(token, liquid), place);
    } else if (TypeGuards.isRangeToken(token)) {
      this.token(token.lhs, place);
      this.token(token.rhs, place);
    } else if (TypeGuards.isPropertyAccessToken(token)) {
      if (token.variable) this.token(token.variable, place);
      else this.variable(token.props, place);
      for (const part of token.props) this.token(part, place);
    }
  }

  private variable(parts: Token[], { locals, loops, asked, optional, fallbackFor, offset = 0 }: Place): void {
    const [name, key, itemKey] = parts.map((part) =>
      TypeGuards.isWordToken(part) || TypeGuards.isQuotedToken(part) ? part.content : undefined,
    );
    if (name === undefined)
      throw new PhrasedError(
        phrase(
          'a field must be named, not computed',
          'Der Name eines Feldes muss ausgeschrieben sein und lässt sich nicht berechnen',
        ),
      );
    const keyAt = beginOf(parts[1], offset);
    addItemKey(loops.get(name), key, keyAt);
    if (locals.has(name)) return;
    const maybeLocal = this.assigned.has(name);
    const at = beginOf(parts[0], offset);
    this.references.push({
      name,
      at,
      key,
      keyAt,
      optional: optional || asked.has(name),
      fallbackFor,
      maybeLocal,
    });
    addItemKey(this.references.at(-1), itemKey, beginOf(parts[2], offset));
  }
}

/** Where the token's word begins in the template's text, after its quote if it has one. */
function beginOf(token: Token | undefined, offset = 0): number {
  return offset + (token?.begin ?? 0) + (TypeGuards.isQuotedToken(token) ? 1 : 0);
}

function addItemKey(list: Reference | undefined, key: string | undefined, at: number): void {
  if (!list || key === undefined) return;
  (list.itemKeys ??= []).push(key);
  (list.itemKeysAt ??= []).push(at);
}

/** The other operand, if the token at `index` is an operand of `<`, `<=`, `>` or `>=`. */
function orderedAgainst(postfix: Token[], index: number): Token | undefined {
  const isOrdering = (token: Token | undefined) =>
    TypeGuards.isOperatorToken(token) && /^[<>]=?$/.test(token.operator);
  if (isOrdering(postfix[index + 1])) return postfix[index - 1];
  return isOrdering(postfix[index + 2]) ? postfix[index + 1] : undefined;
}

function adaptCase(template: Template): void {
  if (!(template instanceof CaseTag)) return;
  const { value, branches } = template;
  for (const { input, end } of branches.flatMap(({ values }) => values)) {
    // Liquid would pass over the rest of `when amount > 5` without a word.
    if (/^[ \t]*([<>=!]|(and|contains)\b)/.test(input.slice(end, end + 20)))
      throw new PhrasedError(
        phrase(
          '"when" takes only values. For a comparison, use "if" and "elsif"',
          '„when“ erlaubt nur Werte. Verwenden Sie für einen Vergleich „if“ und „elsif“',
        ),
      );
  }
  const evaluate = value.value.bind(value);
  value.value = (context) => {
    const target = toValueSync(evaluate(context));
    if (target instanceof Missing || target instanceof Undecided) return target;
    // Liquid leaves a comparison to an object that has these five methods.
    const never = () => false;
    const equals = (other: unknown) => (other instanceof Missing ? other.valueOf() : isSame(target, other));
    return { equals, gt: never, geq: never, lt: never, leq: never };
  };
}

/** Liquid would read "\d" as "d". In a pattern the backslash stays, and a doubled one counts as one. */
function readPattern(token: Token | undefined): void {
  if (!TypeGuards.isQuotedToken(token)) return;
  const content = token.getText().slice(1, -1).replaceAll('\\\\', '\\');
  compilePattern(content);
  Object.assign(token, { content });
}
