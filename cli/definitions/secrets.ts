import type { HttpIntegrationView, SqlIntegrationView } from '../../schemas/definitions/integration.ts';
import type { McpServerView } from '../../schemas/definitions/mcp.ts';
import { isJsonObject, own, type Json, type JsonObject } from '../../schemas/json.ts';
import type { Problem } from '../problems.ts';

const addressKeys = ['baseUrl', 'url', 'auth.tokenUrl'];
/** Takes the place of an address whose variable is not set, so that the rest can be checked. */
const standInAddress = 'https://unset.invalid';

/**
 * Fills `${NAME}` from the environment, in the address and in the `auth` or `database` of an integration or an MCP
 * server. If `unset` names a variable, the value is only good for checking.
 */
export function withSecrets(integration: JsonObject): { value: JsonObject; unset: Problem[] } {
  const unset: Problem[] = [];
  function fill(path: string, given: Json): Json {
    if (typeof given !== 'string') return given;
    const filled = given.replace(/\$\{([A-Za-z_]\w*)\}/g, (placeholder, name: string) => {
      const secret = own(process.env, name);
      // The server would take an empty one as "keep the saved secret". Basic auth may have an empty half.
      const mayBeEmpty = secretKeys.basic.some((key) => path === `auth.${key}`);
      if (secret === undefined || (secret.trim() === '' && !mayBeEmpty)) {
        const message = `the environment variable ${name} is not set. Set it for "apply": export ${name}=…`;
        unset.push({ path, message });
      }
      return secret ?? placeholder;
    });
    return addressKeys.includes(path) && unset.at(-1)?.path === path ? standInAddress : filled;
  }
  const value = mapValues(integration, (part, given) => {
    if (addressKeys.includes(part)) return fill(part, given);
    const holdsSecrets = (part === 'auth' || part === 'database') && isJsonObject(given);
    return holdsSecrets ? mapValues(given, (key, text) => fill(`${part}.${key}`, text)) : given;
  });
  return { value, unset };
}

function mapValues(object: JsonObject, map: (key: string, value: Json) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(key, value)]));
}

const secretKeys = {
  none: [],
  bearer: ['token'],
  header: ['value'],
  query: ['value'],
  basic: ['username', 'password'],
  oauth: [],
  oauth2: ['clientSecret'],
};

/** The token of `erp` becomes `${ERP_TOKEN}`. */
export function withPlaceholders(
  definition: Pick<McpServerView | HttpIntegrationView, 'key' | 'auth'> | SqlIntegrationView,
): object {
  const prefix = definition.key.replaceAll('-', '_').replace(/^\d/, '_$&');
  if ('database' in definition) {
    const { address, ...database } = definition.database;
    return { ...definition, database: { url: `\${${prefix.toUpperCase()}_URL}`, ...database } };
  }
  const { hasClientSecret, ...auth } = { hasClientSecret: false, ...definition.auth };
  // An import does not know the client's id either.
  const unknown = auth.type === 'oauth2' && auth.clientId === undefined ? ['clientId'] : [];
  const placeholders = [...unknown, ...(hasClientSecret ? ['clientSecret'] : secretKeys[auth.type])].map(
    (key) => [key, `\${${prefix}_${key.replace(/[A-Z]/, '_$&')}}`.toUpperCase()] as const,
  );
  return { ...definition, auth: { ...auth, ...Object.fromEntries(placeholders) } };
}
