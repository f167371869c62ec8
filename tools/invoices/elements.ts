import { XmlElement } from '@rgrove/parse-xml';
import type { Decimal } from 'decimal.js';
import { phrase } from '../../schemas/phrase.ts';
import { Unreadable } from '../files/reading/reading.ts';
import { Exact } from './stated.ts';

// A path such as `Party/Name` leaves out prefixes, which each sender chooses. `A|B` is either name.

type Parent = XmlElement | undefined;

export const localNameOf = ({ name }: XmlElement): string => name.slice(name.indexOf(':') + 1);

export function namespaceOf(element: XmlElement): string | undefined {
  const [prefix, local] = element.name.split(':');
  const declaration = local === undefined ? 'xmlns' : `xmlns:${prefix}`;
  for (let at: unknown = element; at instanceof XmlElement; at = at.parent)
    if (declaration in at.attributes) return at.attributes[declaration];
  return undefined;
}

export function childrenOf(parent: XmlElement): XmlElement[] {
  return parent.children.filter((child) => child instanceof XmlElement);
}

export function all(parent: Parent, path: string): XmlElement[] {
  return path.split('/').reduce(
    (found, step) => {
      const names = step.split('|');
      return found.flatMap(childrenOf).filter((child) => names.includes(localNameOf(child)));
    },
    parent ? [parent] : [],
  );
}

export const first = (parent: Parent, path: string): Parent => all(parent, path)[0];

/** On one line. Undefined if there is none. */
export function textOf(element: Parent): string | undefined {
  return element?.text.replace(/\s+/g, ' ').trim() || undefined;
}

export const texts = (parent: Parent, path: string): string[] =>
  all(parent, path).flatMap((element) => textOf(element) ?? []);

export const text = (parent: Parent, path: string): string | undefined => texts(parent, path)[0];

export const isTrue = (parent: Parent, path: string): boolean => /^(true|1)$/i.test(text(parent, path) ?? '');

/** Up to 13 digits before the point, so that an amount with its cents is exact as a JSON number. */
const decimalPattern = /^[+-]?(?:\d{1,13}(?:\.\d{0,30})?|\.\d{1,30})$/;

export function decimalOf(element: Parent): Decimal | undefined {
  const written = textOf(element);
  if (!element || written === undefined) return undefined;
  if (decimalPattern.test(written)) return new Exact(written);
  throw new Unreadable(
    phrase(
      `has ${JSON.stringify(written.slice(0, 40))} as its ${localNameOf(element)}, which is not a number such as 1428.50 with up to 13 digits before the point. Ask the sender for a valid invoice.`,
      `nennt als ${localNameOf(element)} den Wert „${JSON.stringify(written.slice(0, 40)).slice(1, -1)}“. Das ist keine Zahl wie 1428.50 mit höchstens 13 Stellen vor dem Punkt. Bitten Sie den Absender um eine gültige Rechnung.`,
    ),
  );
}

export const decimal = (parent: Parent, path: string): Decimal | undefined => decimalOf(first(parent, path));

export const currencyOf = (amount: Parent): string | undefined => amount?.attributes.currencyID?.trim();

/** The tax total may stand a second time, in the currency of the seller's accounts. */
export const isIn = (currency: string | undefined, amount: Parent): boolean =>
  !currency || (currencyOf(amount) ?? currency) === currency;
