import { countrySpecs, validateIBAN, ValidationErrorsIBAN } from 'ibantools';
import type { Json } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { aboutValue, type Reading } from './text.ts';

const longestText = 200;

/** An IBAN without what people write around and between its characters. It may still be wrong. */
function compactIban(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\s\p{Cf}\p{Pd}.]/gu, '')
    .toUpperCase()
    .replace(/^IBAN(?:NR|NO)?:?/, '');
}

export function readIban(raw: Json): Reading<string> {
  const value = typeof raw === 'string' && raw.length <= longestText ? compactIban(raw) : '';
  if (!/^[A-Z]{2}\d\d[A-Z\d]+$/.test(value))
    return {
      problem: aboutValue(
        raw,
        'is not an IBAN. Write it like DE89 3704 0044 0532 0130 00',
        'ist keine IBAN. Bitte schreiben Sie sie wie DE89 3704 0044 0532 0130 00',
      ),
    };
  const flaw = flawOf(value);
  return flaw
    ? { problem: aboutValue(raw, `is not a valid IBAN: ${en(flaw)}`, `ist keine gültige IBAN: ${de(flaw)}`) }
    : { value };
}

function flawOf(iban: string): Phrase | undefined {
  const country = iban.slice(0, 2);
  const length = countrySpecs[country]?.chars;
  if (!length)
    return phrase(
      `no country's IBAN begins with ${country}. Check its first two letters`,
      `In keinem Land beginnt eine IBAN mit ${country}. Bitte prüfen Sie die ersten beiden Buchstaben`,
    );
  if (iban.length !== length)
    return phrase(
      `it has ${iban.length} characters, and one that begins with ${country} has ${length}. Check its length`,
      `Sie hat ${iban.length} Zeichen, mit ${country} am Anfang müssen es ${length} sein. Bitte prüfen Sie die Länge`,
    );
  // National check digits are not judged: their rules change, and the bank applies them anyway.
  const { errorCodes } = validateIBAN(iban);
  if (errorCodes.includes(ValidationErrorsIBAN.WrongBBANFormat))
    return phrase(
      'it has a letter in the place of a digit, or the reverse. Check each character',
      'Ein Buchstabe steht an der Stelle einer Ziffer oder umgekehrt. Bitte prüfen Sie die IBAN Zeichen für Zeichen',
    );
  return errorCodes.includes(ValidationErrorsIBAN.WrongIBANChecksum)
    ? phrase(
        'its check sum is wrong. Look for a wrong or swapped character',
        'Die Prüfsumme stimmt nicht. Bitte prüfen Sie die IBAN Zeichen für Zeichen',
      )
    : undefined;
}

/** Whether a value is an IBAN as a field holds it. */
export function isIban(value: Json | undefined): boolean {
  if (typeof value !== 'string') return false;
  const read = readIban(value);
  return 'value' in read && read.value === value;
}
