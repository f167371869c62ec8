import type { Decimal } from 'decimal.js';
import { Drop, toValue } from 'liquidjs';
import type { Json } from '../../schemas/json.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { ValueError } from '../errors.ts';
import { toJsonNumber } from '../values/numbers.ts';
import { printValue } from '../values/text.ts';

export class MissingValueError extends ValueError {
  constructor(
    message: Phrase,
    /** Whether a field lacks the value, rather than a tool's result or a filter's. */
    readonly inField: boolean,
  ) {
    super(message);
  }
}

/** A `null` was about to leave a gap in a text. */
export class NullInText extends Error {}

/** Stands for a value that is not there. It passes through filters to a `default`; any other use throws. */
export class Missing extends Drop {
  constructor(
    private readonly message: Phrase,
    private readonly inField: boolean,
  ) {
    super();
  }

  override valueOf(): never {
    throw new MissingValueError(this.message, this.inField);
  }
}

/** The outcome of a comparison that could not be made. `and` and `or` may not need it; any other use throws. */
export class Undecided extends Drop {
  constructor(readonly error: ValueError) {
    super();
  }

  override valueOf(): never {
    throw this.error;
  }
}

/** What `default: nil` gives. */
export class LeftOut extends Drop {
  override valueOf(): null {
    return null;
  }
}

/** Text that is in the template's language already, and must not be escaped again. */
export class Markup extends Drop {
  constructor(private readonly text: string) {
    super();
  }

  override valueOf(): string {
    return this.text;
  }
}

/** A result of arithmetic. It stays decimal from filter to filter. */
export class Computed extends Drop {
  constructor(readonly decimal: Decimal) {
    super();
  }

  override valueOf(): number | bigint {
    if (!this.decimal.isInteger() && this.decimal.abs().gte(1e15)) {
      throw new ValueError(
        phrase(
          'the result has more digits than a decimal number can hold. Add "| round".',
          'Das Ergebnis hat mehr Stellen, als eine Kommazahl fassen kann. Ergänzen Sie „| round“.',
        ),
      );
    }
    return toJsonNumber(this.decimal);
  }
}

export function plain(value: unknown): Json {
  return (toValue(value) ?? null) as Json;
}

export function print(value: unknown): string {
  const terminates = value instanceof Computed && value.decimal.decimalPlaces() <= 30;
  return terminates ? value.decimal.toFixed() : printValue(plain(value));
}

/** As in Liquid, only `false` and what has no value are not true. */
export function isTrue(value: unknown): boolean {
  return value instanceof Computed || (plain(missingAsNull(value)) ?? false) !== false;
}

export function missingAsNull(value: unknown): unknown {
  return value instanceof Missing ? null : value;
}
