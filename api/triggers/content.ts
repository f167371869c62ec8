import { MIMEType } from 'node:util';
import type { Request } from 'express';
import { invalid, Refusal } from '../../domain/errors.ts';
import { decodeText } from '../../schemas/encodings.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { receiveBody, tooLarge, type Body } from '../receiving.ts';

/** The body of a request from outside the workspace. */
export interface Content extends Body {
  type?: MIMEType;
}

export async function readContent(request: Request, limit: number): Promise<Content> {
  const body = await receiveBody(request, limit, () =>
    tooLarge(
      phrase('The body', 'Der Inhalt der Anfrage'),
      limit,
      phrase('Send less at once.', 'Senden Sie weniger auf einmal.'),
    ),
  );
  return { ...body, type: typeOf(request) };
}

function typeOf(request: Request): MIMEType | undefined {
  const header = request.get('Content-Type');
  try {
    return header ? new MIMEType(header) : undefined;
  } catch {
    throw new Refusal(
      'unsupported',
      phrase(
        'The Content-Type is no media type. Send one such as application/json.',
        'Der Content-Type ist kein Medientyp. Senden Sie einen wie application/json.',
      ),
    );
  }
}

export const charsetOf = ({ type }: Content): string | undefined => type?.params.get('charset') ?? undefined;

export function decode(bytes: Uint8Array, charset = 'utf-8'): string {
  const text = decodeText(bytes, charset);
  if (text === undefined) throw notText(charset);
  return text;
}

export function notText(charset: string): Refusal {
  const remedy = phrase(
    'Send UTF-8, or name the right charset in the Content-Type.',
    'Senden Sie UTF-8, oder nennen Sie im Content-Type den richtigen Zeichensatz.',
  );
  return new Refusal(
    'malformed',
    phrase(
      `The request cannot be read as ${charset} text. ${en(remedy)}`,
      `Die Anfrage lässt sich nicht als ${charset}-Text lesen. ${de(remedy)}`,
    ),
  );
}

export function idempotencyKeyIn(request: Request): string | undefined {
  const key = request.get('Idempotency-Key');
  const most = limits.idempotencyKeyCharacters;
  if (key && key.length > most)
    throw invalid([
      {
        path: 'Idempotency-Key',
        message: phrase(`must have at most ${most} characters`, `darf höchstens ${most} Zeichen haben`),
      },
    ]);
  return key === '' ? undefined : key;
}
