import { createHmac, timingSafeEqual } from 'node:crypto';
import type { PlainSignature, Signature } from '../../schemas/definitions/triggers.ts';
import { own } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { Refusal } from '../errors.ts';

type Headers = Record<string, string>;

interface Scheme extends PlainSignature {
  /** For senders that sign the time too, against replays: its seconds, and the text that precedes the body. */
  stamp?(headers: Headers): { seconds: string; preamble: string };
}

const toleranceSeconds = 300;
const sha256 = { algorithm: 'sha256', encoding: 'hex' } as const;

const knownSchemes: Record<Extract<Signature, string>, Scheme> = {
  github: { ...sha256, header: 'X-Hub-Signature-256', prefix: 'sha256=' },
  shopify: { ...sha256, header: 'X-Shopify-Hmac-SHA256', prefix: '', encoding: 'base64' },
  stripe: {
    ...sha256,
    header: 'Stripe-Signature',
    prefix: 'v1=',
    stamp(headers) {
      const [seconds = ''] = valuesAfter('t=', headers['stripe-signature'] ?? '');
      return { seconds, preamble: `${seconds}.` };
    },
  },
  slack: {
    ...sha256,
    header: 'X-Slack-Signature',
    prefix: 'v0=',
    stamp: ({ 'x-slack-request-timestamp': seconds = '' }) => ({ seconds, preamble: `v0:${seconds}:` }),
  },
};

/** A header may list several signatures, as while a sender changes its secret. */
function valuesAfter(prefix: string, header: string): string[] {
  const items = prefix.includes(',') ? [header] : header.split(',').map((item) => item.trim());
  return items.filter((item) => item.startsWith(prefix)).map((item) => item.slice(prefix.length));
}

/** Refuses a delivery unless one of `bodies` is signed with the secret. */
export function verifySignature(
  signature: Signature,
  secret: string,
  headers: Headers,
  bodies: Buffer[],
): void {
  const scheme: Scheme = typeof signature === 'string' ? knownSchemes[signature] : signature;
  const refusal = (cause: Phrase) =>
    new Refusal(
      'unauthenticated',
      phrase(
        `The signature in ${scheme.header} ${en(cause)}.`,
        `Die Signatur in ${scheme.header} ${de(cause)}.`,
      ),
    );
  const header = own(headers, scheme.header.toLowerCase());
  if (!header) throw refusal(phrase('is missing', 'fehlt'));
  const stamp = scheme.stamp?.(headers);
  const claimed = valuesAfter(scheme.prefix, header).map((digest) => Buffer.from(digest, scheme.encoding));
  const isSigned = bodies.some((body) => {
    const expected = createHmac(scheme.algorithm, secret)
      .update(stamp?.preamble ?? '')
      .update(body)
      .digest();
    return claimed.some((digest) => digest.length === expected.length && timingSafeEqual(digest, expected));
  });
  if (!isSigned)
    throw refusal(
      phrase(
        'does not match the body. Check that both sides have the same secret',
        'passt nicht zum Inhalt. Prüfen Sie, ob beide Seiten dasselbe Geheimnis haben',
      ),
    );
  if (stamp && !(Math.abs(Date.now() / 1000 - Number(stamp.seconds)) <= toleranceSeconds))
    throw refusal(
      phrase(
        `was not made within ${toleranceSeconds} seconds of now. Sign the delivery anew, or set the clock`,
        `weicht um mehr als ${toleranceSeconds} Sekunden von der aktuellen Zeit ab. Signieren Sie die Zustellung neu, oder stellen Sie die Uhr`,
      ),
    );
}
