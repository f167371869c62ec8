import type { ErrorCode, YAMLError } from 'yaml';

export const unquotedTemplate =
  'YAML reads "{{" as the start of an object. Put the whole value in quotes, as in "{{ amount }}"';

const quoteIt = 'If it is text, put it in quotes';
const indentation =
  'The indentation is off, or a bracket is not closed. Start the items of one level in one column';

// The parser's own messages can quote the source, which may hold a token.
const messages: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'This line is indented with a tab. Indent with spaces',
  MULTIPLE_DOCS: 'A second document begins here. Put each definition in a file of its own',
  BAD_INDENT: indentation,
  BAD_DQ_ESCAPE: 'A backslash in double quotes begins an escape. Double it, or use single quotes',
  BAD_SCALAR_START: `A value cannot begin with this character. ${quoteIt}`,
  BLOCK_AS_IMPLICIT_KEY:
    'A value holds ": ", or the next line is indented too far. Put the value in quotes, or align the keys',
  BLOCK_IN_FLOW: `A value between brackets holds ": " or "- ", or a comma is missing. ${quoteIt}`,
  MULTILINE_IMPLICIT_KEY: 'A key lacks its colon, or the space after it. Write "key: value"',
  MISSING_CHAR: 'A closing quote or bracket, a comma, a colon or a "-" is missing. Add it',
  TAG_RESOLVE_FAILED: `A value that begins with "!" is a YAML tag, and those are not supported. ${quoteIt}`,
  RESOURCE_EXHAUSTION: 'The text is nested too deeply. Flatten it',
};

export function describeSyntaxError({ code }: YAMLError, line: string): string {
  if (line.includes(':\u00a0')) return 'A no-break space follows the colon. Type an ordinary space';
  const withoutQuoted = line.replace(/"[^"]*"|'[^']*'/g, '');
  if (code !== 'TAB_AS_INDENT' && /\{[{%]/.test(withoutQuoted)) return unquotedTemplate;
  return (
    messages[code] ?? `This is not valid YAML or JSON. Check the brackets, commas and indentation. ${quoteIt}`
  );
}

/** What comes along when a definition is pasted, and which YAML would misread without saying why. */
export function findPastedExtra(source: string): { offset: number; message: string } | undefined {
  const fence = /^\s*```/.exec(source);
  if (fence) {
    return {
      offset: fence[0].length,
      message: 'The text begins with a Markdown fence. Remove this line and the closing one',
    };
  }
  const comment = /^\s*[{/]/.test(source) ? /^[ \t]*\/[/*]/m.exec(source) : null;
  return comment
    ? { offset: comment.index, message: 'This is no comment to YAML or JSON. Remove it' }
    : undefined;
}
