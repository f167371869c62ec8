import { parse, type Expression, type Program } from 'acorn';
import { base, simple } from 'acorn-walk';
import { joinPhrases, phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import { spendOnParsing } from '../slice.ts';

/** What is wrong with a piece of code, and at which of its lines. */
export interface CodeFault {
  message: Phrase;
  line?: number;
}

/** Reads the body of a function without running it. */
export function parseCode(code: string): { program: Program } | { fault: CodeFault } {
  spendOnParsing(code, /\w+|\S/g, 40);
  try {
    const options = { ecmaVersion: 2025, allowReturnOutsideFunction: true, allowHashBang: false } as const;
    return { program: parse(code, { ...options, locations: true }) };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const { line } = (error as SyntaxError & { loc: { line: number } }).loc;
    const said = verbatim(error.message.replace(/ \(\d+:\d+\)$/, ''));
    const hint = phrase('Code cannot use "await"', 'Code kann „await“ nicht verwenden');
    const awaits = /\bawait\b/.test(code.split('\n')[line - 1] ?? '');
    return { fault: { message: awaits ? joinPhrases([said, hint], '. ') : said, line } };
  }
}

/** The names that the code uses and neither declares nor assigns anywhere, each with the line of its first use. */
export function undeclaredNamesIn(program: Program): Map<string, number> {
  const used = new Map<string, number>();
  const declared = new Set<string>();
  simple(program, {
    Identifier({ name, loc }) {
      if (!used.has(name)) used.set(name, loc?.start.line ?? 1);
    },
    Pattern(node) {
      if (node.type === 'Identifier') declared.add(node.name);
    },
  });
  return new Map([...used].filter(([name]) => !declared.has(name)));
}

/** The value of each `throw` statement. */
export function throwsIn(program: Program): Expression[] {
  const found: Expression[] = [];
  simple(program, { ThrowStatement: ({ argument }) => found.push(argument) });
  return found;
}

/** The value of each `return` statement that ends the code itself, and not a function in it. */
export function returnsIn(program: Program): Expression[] {
  const found: Expression[] = [];
  const outsideFunctions = { ...base, Function: () => undefined };
  simple(program, { ReturnStatement: ({ argument }) => argument && found.push(argument) }, outsideFunctions);
  return found;
}
