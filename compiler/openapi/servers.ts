import { own, type Json } from '../../schemas/json.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { listOf, objectOf, textOf } from '../outline/loose.ts';

/** The address of a server, with the default of each variable. One without a default stays in braces. */
export function addressOf(server: Json | undefined): string {
  const { url, variables } = objectOf(server);
  return (textOf(url) ?? '')
    .trim()
    .replace(/\{([^{}]+)\}/g, (placeholder, name: string) => {
      const variable = objectOf(own(objectOf(variables), name));
      const value = variable.default ?? listOf(variable.enum)[0] ?? null;
      return typeof value === 'object' ? placeholder : String(value);
    })
    .replace(/(?<!\/)\/+$/, '');
}

/** A credential should not go out in the clear where the service offers better. */
export function addressesOf(servers: Json[]): string[] {
  const addresses = servers.map(addressOf);
  const hasSecureTwin = (address: string) =>
    address.startsWith('http:') && addresses.includes(address.replace('http:', 'https:'));
  return servers.length ? [...new Set(addresses.filter((address) => !hasSecureTwin(address)))] : [''];
}

export function describeChoice(servers: Json[], address: string): Phrase[] {
  const template = textOf(objectOf(servers.find((server) => addressOf(server) === address)).url);
  const others = addressesOf(servers).filter((other) => other !== address);
  return [
    ...(template?.includes('{')
      ? [
          phrase(
            `baseUrl is ${template} with the defaults of its variables. Check it`,
            `baseUrl ist ${template} mit den Standardwerten der Variablen. Prüfen Sie die Adresse`,
          ),
        ]
      : []),
    ...(others.length
      ? [
          phrase(
            `baseUrl is ${address}. The specification also names ${others.slice(0, 5).join(', ')}`,
            `baseUrl ist ${address}. Die Spezifikation nennt auch ${others.slice(0, 5).join(', ')}`,
          ),
        ]
      : []),
    ...(address.startsWith('http:')
      ? [
          phrase(
            'baseUrl is not encrypted. Use https if the service has it',
            'baseUrl ist nicht verschlüsselt. Verwenden Sie https, wenn der Dienst es anbietet',
          ),
        ]
      : []),
  ];
}
