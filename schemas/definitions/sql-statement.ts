import { phrase, type Phrase } from '../phrase.ts';
import type { Dialect } from './database.ts';

export interface SqlParameter {
  name: string;
  /** Set if it stands alone in `in (…)` or `not in (…)`, where a list gives one value for each item. */
  listOf?: 'in' | 'not in';
  /** Whether it stands beside an arithmetic operator. */
  isOperand: boolean;
  /** Whether `is null` or `is not null` follows, as it does where a filter is optional. */
  isTestedForNull: boolean;
}

export interface SqlStatement {
  /** The SQL as it was written, with the parameters between its pieces. */
  pieces: (string | SqlParameter)[];
  /** Each parameter's name, once. */
  names: string[];
  /** The first word, in lower case. */
  verb: string;
}

interface Token {
  text: string;
  kind: 'blank' | 'parameter' | 'other';
}

const word = String.raw`[\p{L}\p{N}_][\p{L}\p{N}_$]*`;

/** Quoted texts and names, words and operators. A colon or a semicolon inside of one means nothing. */
const otherTokens: Record<Dialect, RegExp> = {
  postgres: new RegExp(
    String.raw`[Ee]'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"|(\$(?:[\p{L}_][\p{L}\p{N}_]*)?\$).*?\1|${word}|::|\$\d+|[^'"]`,
    'suy',
  ),
  mysql: new RegExp(
    String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\x60[^\x60]*\x60|${word}|[^'"\x60]`,
    'suy',
  ),
};
const blanks: Record<Dialect, RegExp> = { postgres: /\s+|--.*/y, mysql: /\s+|--(?=\s|$).*|#.*/y };
const parameter = /:[\p{L}_][\p{L}\p{N}_]*/uy;
const numberedParameter: Record<Dialect, RegExp> = { postgres: /^\$\d+$/, mysql: /^\?$/ };

/** Stellwerk begins and ends the transaction, gives a statement no stream to read or write, and runs no value as SQL. */
const refusedVerbs = new Set(
  'abort begin commit copy end execute load lock prepare release rollback savepoint set start unlock use xa'.split(
    ' ',
  ),
);

/** Finds the parameters, which are written `:name`. Whether the rest is valid SQL is for the database to say. */
export function parseStatement(sql: string, dialect: Dialect): SqlStatement | { problem: Phrase } {
  const tokens = tokensOf(sql, dialect);
  if (!tokens)
    return {
      problem: phrase(
        'has a quote or a comment that is never closed',
        'hat ein Anführungszeichen oder einen Kommentar ohne Ende',
      ),
    };
  const meant = tokens.filter(({ kind }) => kind !== 'blank');
  const problem = findProblem(meant, dialect);
  if (problem) return { problem };

  const wordAt = (index: number) => meant[index]?.text.toLowerCase() ?? '';
  const parameters = new Map<Token, SqlParameter>();
  for (const [index, token] of meant.entries()) {
    if (token.kind !== 'parameter') continue;
    const isList = wordAt(index - 2) === 'in' && wordAt(index - 1) === '(' && wordAt(index + 1) === ')';
    const listOf = wordAt(index - 3) === 'not' ? 'not in' : 'in';
    const isOperand = [index - 1, index + 1].some((beside) => /^[-+*/%]$/.test(wordAt(beside)));
    const isTestedForNull = /^is (not )?null/.test([1, 2, 3].map((after) => wordAt(index + after)).join(' '));
    parameters.set(token, {
      name: token.text.slice(1),
      isOperand,
      isTestedForNull,
      ...(isList && { listOf }),
    });
  }
  return {
    pieces: tokens.map((token) => parameters.get(token) ?? token.text),
    names: [...new Set([...parameters.values()].map(({ name }) => name))],
    verb: wordAt(0),
  };
}

function findProblem(tokens: Token[], dialect: Dialect): Phrase | undefined {
  const texts = tokens.map(({ text }) => text);
  const verb = texts[0]?.toLowerCase();
  if (verb === undefined || verb === ';')
    return phrase('must hold a statement', 'muss eine Anweisung enthalten');
  if (texts.slice(0, -1).includes(';'))
    return phrase(
      'must be one statement. Make a tool of each',
      'muss eine einzelne Anweisung sein. Machen Sie aus jeder ein eigenes Werkzeug',
    );
  if (refusedVerbs.has(verb))
    return phrase(
      `cannot begin with "${verb}". Each call is one statement in a transaction of its own`,
      `darf nicht mit „${verb}“ beginnen. Jeder Aufruf ist eine Anweisung in einer eigenen Transaktion`,
    );
  // A read-only transaction would not stop this.
  if (dialect === 'mysql' && /(^| )into (outfile|dumpfile) ['"]/i.test(texts.join(' ')))
    return phrase(
      "cannot write a file on the database's server",
      'darf keine Datei auf dem Server der Datenbank schreiben',
    );
  if (texts.some((text) => numberedParameter[dialect].test(text)))
    return phrase(
      'must name its parameters, as in "where sku = :sku"',
      'muss die Parameter benennen, wie in „where sku = :sku“',
    );
  const hasTemplate = (text: string, index: number) =>
    /^['"].*?\{\{\s*\p{L}[\p{L}\p{N}_.]*\s*(\}\}(?!\})|\|)/su.test(text) ||
    (text === '{' && texts[index + 1] === '{');
  if (texts.some(hasTemplate))
    return phrase(
      'is not a template. Write a value as a parameter, such as :sku',
      'ist keine Vorlage. Schreiben Sie einen Wert als Parameter, etwa :sku',
    );
  const quoted = texts.find((text) => /^'%?:\p{L}[\p{L}\p{N}_]*%?'$/u.test(text));
  if (quoted === undefined) return undefined;
  return phrase(
    `has ${quoted}, which is plain text. Write a parameter without quotes`,
    `enthält ${quoted}, was bloßer Text ist. Schreiben Sie einen Parameter ohne Anführungszeichen`,
  );
}

/** Undefined if a quote or a comment is not closed. */
function tokensOf(sql: string, dialect: Dialect): Token[] | undefined {
  const tokens: Token[] = [];
  for (let at = 0; at < sql.length;) {
    const token = tokenAt(sql, at, dialect);
    if (!token) return undefined;
    tokens.push(token);
    at += token.text.length;
  }
  return tokens;
}

function tokenAt(sql: string, at: number, dialect: Dialect): Token | undefined {
  const match = (pattern: RegExp, kind: Token['kind']) => {
    pattern.lastIndex = at;
    const text = pattern.exec(sql)?.[0];
    return text === undefined ? undefined : { text, kind };
  };
  if (sql.startsWith('/*', at)) return commentAt(sql, at, dialect);
  // In `names[1:last]`, the colon belongs to a slice.
  const isInSlice = dialect === 'postgres' && /\[\w+$/.test(sql.slice(Math.max(0, at - 64), at));
  return (
    match(blanks[dialect], 'blank') ??
    (isInSlice ? undefined : match(parameter, 'parameter')) ??
    match(otherTokens[dialect], 'other')
  );
}

/** PostgreSQL's comments nest, and MySQL's do not. */
function commentAt(sql: string, at: number, dialect: Dialect): Token | undefined {
  let depth = 1;
  for (const mark of sql.slice(at + 2).matchAll(dialect === 'postgres' ? /\/\*|\*\//g : /\*\//g)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return { text: sql.slice(at, at + mark.index + 4), kind: 'blank' };
  }
  return undefined;
}
