import { describeEuros, toMicro } from '../credit/euros.ts';
import type { Reader } from './reader.ts';

/** For a front end that knows neither the person's language nor their time zone. */
export const plainReader: Reader = {
  language: 'en',
  formatTime: (instant) => `${instant.slice(0, 16).replace('T', ' ')} UTC`,
  formatEuros: (euros) => describeEuros(toMicro(euros)),
};
