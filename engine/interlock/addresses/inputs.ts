import { addressInputs, mayFetchAddresses } from '../../../compiler/origins/destinations.ts';
import { objectOf } from '../../../compiler/outline/loose.ts';
import { anyParameter, type ToolContract } from '../../../schemas/definitions/tools.ts';
import { isJsonObject, own, type Json, type JsonObject } from '../../../schemas/json.ts';

/** A web address in a call, under one key of its input. */
export interface AddressInput {
  key: string;
  address: string;
}

const addressName = /(url|uri|href|link|host|hostname|domain|site|endpoint)s?$/i;
const freeTextName =
  /^(q|query|search|term|keywords?|filter|text|message|note|name|title|subject|value|content)$/i;
const addressFormat = /^(uri|url|iri|hostname)/;
const withScheme = /^\s*[a-z][a-z\d+.-]*:\/\//i;
const withHostAndPath = /^\s*([\p{L}\d.-]+\.[\p{L}\d-]{2,}|(\d+\.){3}\d)(:\d+)?[/?]/u;
/** Such as the invoice number `RE.2027/17`. No host name ends in a number, and an IP address has four of them. */
const referenceNumber = /^\s*(?!(\d+\.){3})[\p{L}\d.-]+\.\d[\d-]*\/[\p{L}\d /.-]{0,20}$/u;
/** The dot or colon of an address has no space beside it, unlike that of `St. Gallen`. */
const withAddressMark = /[^ ][.:。][^ ]/;

/** Each text inside a value, with the name of the property that holds it. */
function textsIn(value: Json, name: string): [name: string, text: string][] {
  if (Array.isArray(value)) return value.flatMap((item) => textsIn(item, name));
  if (isJsonObject(value)) return Object.entries(value).flatMap(([key, item]) => textsIn(item, key));
  return typeof value === 'string' ? [[name, value]] : [];
}

/** Stellwerk cannot know what an integration or an MCP server fetches, so it goes by the value and its name. */
function mayBeAddress(tool: ToolContract, key: string, name: string, text: string): boolean {
  const { format } = objectOf(own(objectOf(tool.input.properties), key));
  const isMeantAsOne =
    tool.destinations.some((each) => each === anyParameter || `${each}.`.startsWith(`${key}.`)) ||
    addressName.test(name) ||
    (typeof format === 'string' && addressFormat.test(format));
  if (isMeantAsOne) return withAddressMark.test(text);
  if (freeTextName.test(name)) return false;
  return withScheme.test(text) || (withHostAndPath.test(text) && !referenceNumber.test(text));
}

/** The web addresses that a reading tool may fetch when it gets this input. */
export function addressesIn(tool: ToolContract, input: JsonObject): AddressInput[] {
  if (!mayFetchAddresses(tool)) return [];
  return Object.entries(input).flatMap(([key, value]) =>
    textsIn(value, key)
      .filter(([name, text]) =>
        tool.endpoint.type === 'service'
          ? own(addressInputs, tool.name) === key
          : mayBeAddress(tool, key, name, text),
      )
      .map(([, address]) => ({ key, address })),
  );
}
