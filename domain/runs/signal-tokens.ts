import { decodeProtectedHeader, errors, jwtVerify } from 'jose';
import { parseForeignJson, type JsonObject } from '../../schemas/json.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { tokenAlgorithm } from '../../schemas/runs/signals.ts';
import { findKey, type KeyRecord } from '../../store/workspaces/keys.ts';
import { Refusal } from '../errors.ts';

// Anyone who reaches Temporal chooses what arrives here. So no message quotes it, and every error of reading
// it becomes a refusal: any other error would be retried, and in the end fail the run.

/** JWT libraries add these claims by themselves. They say nothing about the decision. */
const registeredClaims = ['iss', 'sub', 'aud', 'exp', 'nbf', 'iat', 'jti'];

const refused = (message: Phrase) => new Refusal('unauthenticated', message);

function keyIdOf(token: string): string {
  try {
    const { kid } = decodeProtectedHeader(token);
    if (typeof kid === 'string') return kid;
  } catch {
    throw refused(phrase('The token is no JWT.', 'Das Token ist kein JWT.'));
  }
  throw refused(
    phrase(
      'The header of the token needs "kid", the id of the API key that signs it.',
      'Der Header des Tokens braucht „kid“, die ID des API-Schlüssels, der es signiert.',
    ),
  );
}

function reasonOf(error: unknown): Phrase {
  if (error instanceof errors.JWTExpired)
    return phrase('The token has expired.', 'Das Token ist abgelaufen.');
  if (error instanceof errors.JWTClaimValidationFailed)
    return phrase(
      'The token is not valid yet, or one of its times is no number.',
      'Das Token gilt noch nicht, oder eine seiner Zeitangaben ist keine Zahl.',
    );
  if (error instanceof errors.JOSEAlgNotAllowed)
    return phrase(
      `The token must be signed with ${tokenAlgorithm}.`,
      `Das Token muss mit ${tokenAlgorithm} signiert sein.`,
    );
  if (error instanceof errors.JWSSignatureVerificationFailed)
    return phrase(
      'The token\'s signature is wrong. Its secret must be the 32 bytes of the SHA-256 of the key that "kid" names.',
      'Die Signatur des Tokens ist falsch. Als Geheimnis dienen die 32 Bytes des SHA-256-Hashs des Schlüssels, den „kid“ nennt.',
    );
  return phrase('The token is malformed.', 'Das Token ist fehlerhaft aufgebaut.');
}

/** Gives the key that has signed a token, and what the token says. Whether that key may act is not checked. */
export async function verifyToken(
  workspace: string,
  token: string,
): Promise<{ key: KeyRecord; claims: JsonObject }> {
  const key = await findKey(workspace, keyIdOf(token));
  if (!key)
    throw refused(
      phrase(
        'The "kid" of the token names no key of this workspace, or a revoked one.',
        'Der Schlüssel, den „kid“ im Token nennt, gehört nicht zu diesem Arbeitsbereich oder wurde widerrufen.',
      ),
    );
  try {
    await jwtVerify(token, Buffer.from(key.hash, 'hex'), { algorithms: [tokenAlgorithm] });
    // The claims are read again as the API reads a body, since jose would round a long number.
    const payload = parseForeignJson(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
    const claims = Object.entries(payload as JsonObject).filter(([name]) => !registeredClaims.includes(name));
    return { key, claims: Object.fromEntries(claims) };
  } catch (error) {
    throw refused(reasonOf(error));
  }
}
