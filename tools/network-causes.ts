import { phrase, verbatim, type Phrase } from '../schemas/phrase.ts';

// OpenSSL reports a failure as a trace, with addresses and the paths of its source files.

const causes: [RegExp, Phrase][] = [
  [
    /wrong.version.number|packet.length.too.long|unknown.protocol/i,
    phrase('the server does not speak TLS on this port', 'der Server bietet auf diesem Port kein TLS an'),
  ],
  [
    /self.signed|unable.to.(verify|get)/i,
    phrase(
      'its certificate is not signed by anyone whom Stellwerk trusts',
      'sein Zertifikat stammt von keiner Stelle, der Stellwerk vertraut',
    ),
  ],
  [/cert(ificate)?.has.expired/i, phrase('its certificate has expired', 'sein Zertifikat ist abgelaufen')],
  [
    /altname/i,
    phrase('its certificate is for another host name', 'sein Zertifikat gilt für einen anderen Hostnamen'),
  ],
  [
    /SSL routines|ERR_SSL_/,
    phrase(
      'the two sides could not agree on the encryption',
      'beide Seiten konnten sich auf keine Verschlüsselung einigen',
    ),
  ],
];

/** Says in plain words what an error's message or code says about TLS. Undefined if it says nothing known. */
export function describeTlsCause(error: string): Phrase | undefined {
  return causes.find(([pattern]) => pattern.test(error))?.[1];
}

/** Why no connection came about. The system's codes abbreviate English words, so the German explains the usual ones. */
export function describeNetworkCause({ name, code, message }: NodeJS.ErrnoException): Phrase {
  if (name === 'AbortError') return phrase('timeout', 'Zeitüberschreitung');
  const tlsCause = describeTlsCause(`${code} ${message}`);
  if (tlsCause) return tlsCause;
  if (code === 'ECONNREFUSED') return phrase(code, `der Server nimmt keine Verbindung an, ${code}`);
  if (code === 'ENOTFOUND') return phrase(code, `der Hostname ist unbekannt, ${code}`);
  return verbatim(code ?? message);
}
