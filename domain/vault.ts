import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';

const algorithm = 'aes-256-gcm';

/** Encrypts credentials. `place` ties a sealed text to its record, so that it cannot be moved to another. */
export class Vault {
  private readonly key: Buffer;

  constructor(secret: string) {
    this.key = scryptSync(secret, 'stellwerk credentials', 32);
  }

  seal(text: string, place: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(algorithm, this.key, nonce).setAAD(Buffer.from(place));
    const encrypted = Buffer.concat([cipher.update(text), cipher.final()]);
    return `v1.${Buffer.concat([nonce, cipher.getAuthTag(), encrypted]).toString('base64url')}`;
  }

  /** Undefined if the text was sealed under another secret. */
  open(sealed: string, place: string): string | undefined {
    const bytes = Buffer.from(sealed.slice('v1.'.length), 'base64url');
    try {
      const decipher = createDecipheriv(algorithm, this.key, bytes.subarray(0, 12))
        .setAAD(Buffer.from(place))
        .setAuthTag(bytes.subarray(12, 28));
      return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }
}
