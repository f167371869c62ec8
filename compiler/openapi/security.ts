import { HeaderName, type HttpIntegrationView } from '../../schemas/definitions/integration.ts';
import { canonicalJson, own, type Json, type JsonObject } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { listOf, objectOf, textOf } from '../outline/loose.ts';
import type { Operation } from './operations.ts';
import { attempt, Inexpressible, resolve, type Specification } from './specification.ts';

/** One way to sign in to an operation. */
export interface Access {
  auth: HttpIntegrationView['auth'];
  /** Equal for schemes that send the same. */
  identity: string;
  schemes: string[];
  note?: Phrase;
}

export const noAccess: Access = { auth: { type: 'none' }, identity: 'none', schemes: [] };

export function securitySchemesOf({ root }: Specification): JsonObject {
  return objectOf(objectOf(root.components).securitySchemes);
}

/** The ways that an integration can express. Throws if the operation has only others. */
export function accessesOf(specification: Specification, { security }: Operation): Access[] {
  const options = security.map((requirement) =>
    attempt(() => accessFor(specification, Object.keys(objectOf(requirement)))),
  );
  const usable = options.filter((option): option is Access => !(option instanceof Inexpressible));
  if (!usable.length && options[0] instanceof Inexpressible) throw options[0];
  return usable.length ? usable : [noAccess];
}

/** @param schemes All of them are needed at once. */
export function accessFor(specification: Specification, schemes: string[]): Access {
  const needed = schemes.map((name) =>
    authOf(specification, name, own(securitySchemesOf(specification), name)),
  );
  const [first] = needed;
  if (!first) return noAccess;
  const identityOf = ({ auth }: typeof first) => canonicalJson(auth).toLowerCase();
  if (needed.some((other) => identityOf(other) !== identityOf(first))) {
    throw new Inexpressible(
      phrase(
        `it needs ${schemes.map((name) => `"${name}"`).join(' and ')} at once, and an integration has one credential`,
        `Sie braucht ${schemes.map((name) => `„${name}“`).join(' und ')} zugleich, eine Integration hat aber nur einen Zugang`,
      ),
    );
  }
  return { ...first, identity: identityOf(first), schemes };
}

/** Gives OAuth its whole address, and just the scopes that these operations need. */
export function completeAuth(
  { auth, schemes }: Access,
  operations: Operation[],
  baseUrl: string,
): Access['auth'] {
  const { tokenUrl } = auth;
  if (tokenUrl === undefined) return auth;
  const scopesOf = (requirement: Json) => schemes.flatMap((name) => listOf(own(objectOf(requirement), name)));
  // An operation's requirements are alternatives, so the first that names scopes is enough.
  const needed = operations.flatMap(
    ({ security }) => security.map(scopesOf).find(({ length }) => length) ?? [],
  );
  const scope = [...new Set(needed.filter((name) => typeof name === 'string'))].join(' ');
  const base = baseUrl.replace(/\/?$/, '/');
  const isRelative = !URL.canParse(tokenUrl) && URL.canParse(tokenUrl, base);
  return { ...auth, tokenUrl: isRelative ? new URL(tokenUrl, base).href : tokenUrl, ...(scope && { scope }) };
}

function authOf(
  specification: Specification,
  name: string,
  given: Json | undefined,
): Pick<Access, 'auth' | 'note'> {
  if (given === undefined)
    throw new Inexpressible(
      phrase(
        `its security scheme "${name}" is not in the file`,
        `Das Anmeldeverfahren „${name}“ steht nicht in der Datei`,
      ),
    );
  const scheme = resolve(specification, given);
  const cannot = (what: Phrase) =>
    new Inexpressible(
      phrase(
        `its security scheme "${name}" ${en(what)}, which an integration cannot send`,
        `Das Anmeldeverfahren „${name}“ ${de(what)}. Das kann eine Integration nicht senden`,
      ),
    );
  if (scheme['x-amazon-apigateway-authtype'] === 'awsSigv4')
    throw cannot(phrase('is a signature of each request', 'ist eine Signatur jeder Anfrage'));
  switch (scheme.type) {
    case 'http': {
      const type = textOf(scheme.scheme)?.toLowerCase();
      if (type === 'basic' || type === 'bearer') return { auth: { type } };
      throw cannot(
        phrase(`is HTTP ${type ?? 'without a scheme'}`, `ist HTTP ${type ?? 'ohne Angabe von „scheme“'}`),
      );
    }
    case 'apiKey': {
      const header = HeaderName.safeParse(scheme.name);
      if (scheme.in === 'header' && header.success) return { auth: { type: 'header', name: header.data } };
      const inQuery = textOf(scheme.name)?.trim();
      if (scheme.in === 'query' && inQuery) return { auth: { type: 'query', name: inQuery } };
      throw cannot(
        phrase(
          `is a key in the ${textOf(scheme.in) ?? 'request'}`,
          `ist ein Schlüssel an der Stelle „${textOf(scheme.in) ?? 'request'}“`,
        ),
      );
    }
    case 'oauth2':
    case 'openIdConnect': {
      const tokenUrl = textOf(objectOf(objectOf(scheme.flows).clientCredentials).tokenUrl)?.trim();
      if (tokenUrl) return { auth: { type: 'oauth2', tokenUrl } };
      return {
        auth: { type: 'bearer' },
        note: phrase(
          `"${name}" is OAuth without client credentials. The integration sends the token that you give it, and does not renew it`,
          `„${name}“ ist OAuth ohne Client Credentials. Die Integration sendet das Token, das Sie ihr geben, und erneuert es nicht`,
        ),
      };
    }
    default:
      throw cannot(
        phrase(
          `is of the type ${textOf(scheme.type) ?? 'unknown'}`,
          `ist vom Typ ${textOf(scheme.type) ?? 'unbekannt'}`,
        ),
      );
  }
}
