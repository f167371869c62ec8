import type { ErrorCode, YAMLError } from 'yaml';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';

export const unquotedTemplate = phrase(
  'YAML reads "{{" as the start of an object. Put the whole value in quotes, as in "{{ amount }}"',
  'YAML liest „{{“ als Beginn eines Objekts. Setzen Sie den ganzen Wert in Anführungszeichen, wie in "{{ amount }}"',
);

const quoteIt = phrase(
  'If it is text, put it in quotes',
  'Wenn es Text ist, setzen Sie ihn in Anführungszeichen',
);
const indentation = phrase(
  'The indentation is off, or a bracket is not closed. Start the items of one level in one column',
  'Die Einrückung stimmt nicht, oder eine Klammer ist nicht geschlossen. Beginnen Sie die Einträge einer Ebene in derselben Spalte',
);

// The parser's own messages can quote the source, which may hold a token.
const messages: Partial<Record<ErrorCode, Phrase>> = {
  TAB_AS_INDENT: phrase(
    'This line is indented with a tab. Indent with spaces',
    'Diese Zeile ist mit einem Tabulator eingerückt. Rücken Sie mit Leerzeichen ein',
  ),
  MULTIPLE_DOCS: phrase(
    'A second document begins here. Put each definition in a file of its own',
    'Hier beginnt ein zweites Dokument. Legen Sie jede Definition in eine eigene Datei',
  ),
  BAD_INDENT: indentation,
  BAD_DQ_ESCAPE: phrase(
    'A backslash in double quotes begins an escape. Double it, or use single quotes',
    'Ein Backslash in doppelten Anführungszeichen leitet ein Sonderzeichen ein. Verdoppeln Sie ihn oder verwenden Sie einfache Anführungszeichen',
  ),
  BAD_SCALAR_START: phrase(
    `A value cannot begin with this character. ${en(quoteIt)}`,
    `Ein Wert kann nicht mit diesem Zeichen beginnen. ${de(quoteIt)}`,
  ),
  BLOCK_AS_IMPLICIT_KEY: phrase(
    'A value holds ": ", or the next line is indented too far. Put the value in quotes, or align the keys',
    'Ein Wert enthält „: “, oder die nächste Zeile ist zu weit eingerückt. Setzen Sie den Wert in Anführungszeichen oder richten Sie die Schlüssel aneinander aus',
  ),
  BLOCK_IN_FLOW: phrase(
    `A value between brackets holds ": " or "- ", or a comma is missing. ${en(quoteIt)}`,
    `Ein Wert in Klammern enthält „: “ oder „- “, oder es fehlt ein Komma. ${de(quoteIt)}`,
  ),
  MULTILINE_IMPLICIT_KEY: phrase(
    'A key lacks its colon, or the space after it. Write "key: value"',
    'Einem Schlüssel fehlt der Doppelpunkt oder das Leerzeichen danach. Schreiben Sie „schlüssel: wert“',
  ),
  MISSING_CHAR: phrase(
    'A closing quote or bracket, a comma, a colon or a "-" is missing. Add it',
    'Es fehlt ein schließendes Anführungszeichen, eine Klammer, ein Komma, ein Doppelpunkt oder ein „-“. Ergänzen Sie das Zeichen',
  ),
  TAG_RESOLVE_FAILED: phrase(
    `A value that begins with "!" is a YAML tag, and those are not supported. ${en(quoteIt)}`,
    `Ein Wert, der mit „!“ beginnt, ist ein YAML-Tag, und Tags werden nicht unterstützt. ${de(quoteIt)}`,
  ),
  RESOURCE_EXHAUSTION: phrase(
    'The text is nested too deeply. Flatten it',
    'Der Text ist zu tief verschachtelt. Verwenden Sie weniger Ebenen',
  ),
};

export function describeSyntaxError({ code }: YAMLError, line: string): Phrase {
  if (line.includes(':\u00a0'))
    return phrase(
      'A no-break space follows the colon. Type an ordinary space',
      'Auf den Doppelpunkt folgt ein geschütztes Leerzeichen. Ersetzen Sie es durch ein normales',
    );
  const withoutQuoted = line.replace(/"[^"]*"|'[^']*'/g, '');
  if (code !== 'TAB_AS_INDENT' && /\{[{%]/.test(withoutQuoted)) return unquotedTemplate;
  return (
    messages[code] ??
    phrase(
      `This is not valid YAML or JSON. Check the brackets, commas and indentation. ${en(quoteIt)}`,
      `Das ist kein gültiges YAML oder JSON. Prüfen Sie Klammern, Kommas und Einrückung. ${de(quoteIt)}`,
    )
  );
}

/** What comes along when a definition is pasted, and which YAML would misread without saying why. */
export function findPastedExtra(source: string): { offset: number; message: Phrase } | undefined {
  const fence = /^\s*```/.exec(source);
  if (fence) {
    return {
      offset: fence[0].length,
      message: phrase(
        'The text begins with a Markdown fence. Remove this line and the closing one',
        'Der Text beginnt mit der Markierung eines Markdown-Codeblocks. Entfernen Sie diese Zeile und die schließende',
      ),
    };
  }
  const comment = /^\s*[{/]/.test(source) ? /^[ \t]*\/[/*]/m.exec(source) : null;
  return comment
    ? {
        offset: comment.index,
        message: phrase(
          'This is no comment to YAML or JSON. Remove it',
          'Für YAML und JSON ist das kein Kommentar. Entfernen Sie es',
        ),
      }
    : undefined;
}
