import { LiquidError } from 'liquidjs';
import { didYouMean } from '../../schemas/check.ts';
import { de, en, joinPhrases, mapPhrase, phrase, phraseOf, type Phrase } from '../../schemas/phrase.ts';
import { ValueError } from '../errors.ts';
import { MissingValueError, NullInText } from './drops.ts';
import { liquid } from './liquid.ts';

// Liquid wraps whatever is thrown inside it and copies only the English message, so the original error is read here.

export function describeSyntaxError(error: unknown): Phrase {
  const original = LiquidError.is(error) ? (error.originalError ?? error) : error;
  if (original instanceof RangeError || !(original instanceof Error))
    return phrase('the template is nested too deeply', 'Die Vorlage ist zu tief verschachtelt');
  const cause = causeOf(original);
  const filter = /^undefined filter: (.*)/.exec(en(cause))?.[1];
  if (filter !== undefined) {
    const unknown = phrase(`"${filter}" is not a known filter`, `„${filter}“ ist kein bekannter Filter`);
    const remedy = phrase(
      'Use a Liquid filter, or "money"',
      'Verwenden Sie einen Filter von Liquid oder „money“',
    );
    return joinPhrases([unknown, didYouMean(filter, Object.keys(liquid.filters), remedy)], '. ');
  }
  const short = mapPhrase(cause, (text) =>
    text.length > 200 ? `${text.slice(0, 100)}…${text.slice(-40)}` : text,
  );
  return phrase(
    `is not a valid template: ${en(short)}. To keep braces as text, put them between {% raw %} and {% endraw %}`,
    `ist keine gültige Vorlage: ${de(short).replace(/\.$/, '')}. Sollen geschweifte Klammern Text bleiben, setzen Sie sie zwischen {% raw %} und {% endraw %}`,
  );
}

const tooMuchWork = phrase(
  'it is too much work for a template. Give it less data.',
  'Das ist zu aufwendig für eine Vorlage. Geben Sie ihr weniger Daten.',
);

/** The error to throw for one that was caught while `text` was rendered. */
export function explainRenderError(error: unknown, text: string): unknown {
  const [cause, source] = LiquidError.is(error)
    ? [error.originalError ?? error, error.token.getText()]
    : [error, text];
  const place = excerpt(source);
  if (cause instanceof NullInText) {
    const message = phrase(`${place} has no value: it is null.`, `${place} hat keinen Wert: Es ist null.`);
    return new MissingValueError(message, false);
  }
  if (cause instanceof MissingValueError || !(cause instanceof Error)) return cause;
  const isLimit = cause instanceof RangeError || cause.message.includes('limit exceeded');
  const message = isLimit ? tooMuchWork : causeOf(cause);
  return new ValueError(phrase(`In ${place}, ${en(message)}`, `Fehler in ${place}: ${de(message)}`));
}

export function excerpt(text: string): string {
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

/** Liquid's errors have no codes, so the common ones are told by their words. The others are quoted. */
function causeOf(error: Error): Phrase {
  const cause = mapPhrase(phraseOf(error), (text) => text.replace(/, line:\d+, col:\d+$/, ''));
  const english = en(cause);
  const unclosed = /^(?:tag|output|raw) (.*) not closed$/s.exec(english)?.[1];
  if (unclosed) return phrase(english, `${unclosed} wird nicht geschlossen`);
  const tag = /^tag "(.*)" not found$/.exec(english)?.[1];
  if (tag) return phrase(english, `Das Tag „${tag}“ ist unbekannt oder steht an der falschen Stelle`);
  if (english.startsWith('invalid value expression'))
    return phrase(english, 'Ein Wert fehlt oder ist nicht lesbar');
  if (english === 'expected "|" before filter') return phrase(english, 'Vor einem Filter fehlt „|“');
  if (english === 'expected filter name') return phrase(english, 'Nach „|“ fehlt der Name eines Filters');
  return cause;
}
