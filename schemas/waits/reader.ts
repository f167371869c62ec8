import { describeEuros, toMicro } from '../credit/euros.ts';

/** The language of the person who reads a description, and how their front end writes times and money. */
export interface Reader {
  language: 'en' | 'de';
  formatTime: (instant: string) => string;
  formatEuros: (euros: number) => string;
}

/** For the server, which knows neither the person's language nor their time zone. */
export const plainReader: Reader = {
  language: 'en',
  formatTime: (instant) => `${instant.slice(0, 16).replace('T', ' ')} UTC`,
  formatEuros: (euros) => describeEuros(toMicro(euros)),
};

export type Translate = (english: string, german: string) => string;

export function translatorFor({ language }: Pick<Reader, 'language'>): Translate {
  return (english, german) => (language === 'de' ? german : english);
}
