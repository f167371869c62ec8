import { Key } from '../../../schemas/definitions/names.ts';
import { t } from '../../ui/language.ts';

/** What is wrong with the key of a service or the name of a tool, while it is typed. */
export function keyProblem(text: string, example: string): string | undefined {
  if (text === '' || Key.safeParse(text).success) return undefined;
  return t(
    `Write it like ${example}: up to 64 letters from a to z, digits, "_" or "-", beginning with a letter or digit.`,
    `Schreiben Sie etwa ${example}: bis zu 64 Buchstaben von a bis z, Ziffern, „_“ oder „-“, am Anfang ein Buchstabe oder eine Ziffer.`,
  );
}
