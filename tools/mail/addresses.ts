import addressparser from 'nodemailer/lib/addressparser';
import { z } from 'zod';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { customIssue } from '../../schemas/saying.ts';

export interface Address {
  name: string;
  address: string;
}

const charactersPerList = 20_000;
const plainAddress = /^[^\s@<>()[\]\\,;:"]{1,64}@[\p{L}\p{M}\p{N}-]+(\.[\p{L}\p{M}\p{N}-]+)+$/u;

/** Undefined unless every part is clearly one address: the parser alone would guess, and lose or cut some. */
export function readAddresses(typed: string): Address[] | undefined {
  const text = typed.replace(/\s/g, ' ').trim().normalize();
  if (/[\r\n]/.test(typed.trim()) || /\p{Cc}/u.test(text)) return undefined;
  // Outlook copies an address as 'name@example.com' <name@example.com>.
  const found = addressparser(text.replace(/'([^']+)' (?=<\1>)/g, ''), { flatten: true });
  const bracketed = new Set(text.match(/(?<=<)[^<>]*(?=>)/g)?.map((address) => address.trim()));
  const isClear = ({ name, address }: Address) =>
    plainAddress.test(address) && !name.includes('@') && (name === '' || bracketed.has(address));
  return found.every(isClear) && (found.length > 0 || text === '') ? found : undefined;
}

const AddressText = z.string().max(charactersPerList);

export const Recipients = z
  .union([AddressText, z.array(AddressText).max(limits.recipientsPerMail)])
  .transform((given, context) =>
    [given].flat().flatMap((text) => {
      const addresses = readAddresses(text);
      if (addresses) return addresses;
      const remedy = phrase(
        'Write name@example.com or Name <name@example.com>, with commas between several',
        'Schreiben Sie name@example.com oder Name <name@example.com>, mehrere mit Kommas dazwischen',
      );
      context.addIssue(
        customIssue(
          phrase(
            `${JSON.stringify(text.slice(0, 200))} is no list of email addresses. ${en(remedy)}`,
            `„${JSON.stringify(text.slice(0, 200)).slice(1, -1)}“ ist keine Liste von E-Mail-Adressen. ${de(remedy)}`,
          ),
        ),
      );
      return [];
    }),
  );
