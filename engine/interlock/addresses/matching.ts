import { unescape } from 'node:querystring';
import { domainToUnicode } from 'node:url';

// Whether a text gives a web address, and whether an address comes from a model's own words.

/** As for `web.read`. */
const longestAddress = 8000;
/** Bounds the time that one text can take. An address beyond so many others counts as not given. */
const mostCandidates = 20_000;
/** A shorter value turns up in an address by chance. */
const shortestPiece = 4;

/** JSON escapes count as separators, since most results are JSON. */
const separators = /\\[nrt"\\]|\]\(|[\s"<>`\\„“”‘’«»，。（）]/;
/** These may be part of an address or stand around it, so a word is tried both whole and cut at them. */
const brackets = /[()[\]{}|,;'*]/;
const closingMark = /[.,;:!?)\]}'*_]$/;
const mostClosingMarks = 4;
/** How `web.read` begins its result, and how it shows a link. */
const pageAddress = /\{"url":"([^"]+)"/;
const pageLink = /\[([^\s[\]]+)\]/g;

function parse(text: string): URL | undefined {
  const typed = text.trim();
  // Parsing drops such segments, but a tool that is given the text may send them.
  if (typed.length > longestAddress || /[/\\](\.|%2e){2}([/\\?#]|$)/i.test(typed)) return undefined;
  const whole = /^[a-z][a-z\d+.-]*:\/\//i.test(typed) ? typed : `https://${typed}`;
  return URL.canParse(whole) ? new URL(whole) : undefined;
}

/** Equal for the ways in which people write one address: with or without `https://` and a last slash. */
function spellingOf({ username, password, host, pathname, search }: URL): string {
  return `${username}:${password}@${host}${pathname.replace(/\/$/, '')}${search}`;
}

/** The ways to read a word as an address, with and without the punctuation around it. */
function* readingsOf(word: string): Iterable<string> {
  for (const part of new Set([word, ...word.split(brackets)])) {
    const scheme = part.search(/https?:\/\//i);
    let reading = scheme < 0 ? part.replace(/^[([{'*_]+/, '') : part.slice(scheme);
    yield reading;
    for (let cut = 0; cut < mostClosingMarks && closingMark.test(reading); cut++)
      yield (reading = reading.slice(0, -1));
  }
}

/** The addresses in a text that may be at the wanted host: those that name it, then a page's relative links. */
function* candidatesIn(text: string, namesHost: (part: string) => boolean): Iterable<URL | undefined> {
  for (const word of new Set(text.split(separators).filter(namesHost))) {
    if (word.length > longestAddress) continue;
    for (const reading of new Set([...readingsOf(word), ...readingsOf(word.replaceAll('&amp;', '&'))]))
      yield parse(reading);
  }
  const page = parse(pageAddress.exec(text)?.[1] ?? '');
  if (!page || !namesHost(page.host)) return;
  for (const [, link = ''] of text.matchAll(pageLink))
    yield URL.canParse(link, page.href) ? new URL(link, page) : undefined;
}

/** Whether the text holds this whole address. A part of a longer one is not enough. */
export function givesAddress(text: string, address: string): boolean {
  const wanted = parse(address);
  if (!wanted?.hostname) return false;
  const spelling = spellingOf(wanted);
  const isWanted = (url: URL | undefined) =>
    !!url && spellingOf(url) === spelling && (wanted.hash === '' || url.hash === wanted.hash);
  const hosts = [wanted.hostname, domainToUnicode(wanted.hostname) || wanted.hostname];
  const namesHost = (part: string) => hosts.some((host) => part.toLowerCase().includes(host));
  if (!namesHost(text)) return false;

  let tries = 0;
  for (const candidate of candidatesIn(text, namesHost)) {
    if (isWanted(candidate)) return true;
    if (++tries === mostCandidates) break;
  }
  return false;
}

/** Takes out what a tool may change while it passes a text on: encoding, letter case and blanks. */
function loosely(text: string): string {
  return unescape(unescape(text))
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('&amp;', '&')
    .replace(/https?:\/\/|[\s\p{Cf}+\\]/gu, '')
    .replace(/\/$/, '');
}

function formsOf(address: string): string[] {
  const url = parse(address);
  const parsed = url
    ? [url.host, domainToUnicode(url.host)].map((host) => host + url.pathname + url.search)
    : [];
  return [...new Set([address, ...parsed].map(loosely))].filter((form) => form !== '');
}

/** A text that a model has written. */
export interface Words {
  text: string;
  /** Whether a tool or a template may have built it into an address, as opposed to only repeating it. */
  mayBePiece: boolean;
}

/** Those of the words that hold the address, or that are a piece of it. */
export function wordsRelatedTo<T extends Words>(address: string, all: readonly T[]): T[] {
  const forms = formsOf(address);
  return all.filter(({ text, mayBePiece }) => {
    const words = loosely(text);
    const isPiece = (form: string) => mayBePiece && words.length >= shortestPiece && form.includes(words);
    return forms.some((form) => words.includes(form) || isPiece(form));
  });
}

/**
 * Whether the address repeats these related words or is built from them. A single piece counts only as the host
 * or in the query, because a search for "acme" may well find acme.example/about.
 */
export function isMadeOf(address: string, related: readonly Words[]): boolean {
  const pieces = [...new Set(related.map(({ text }) => loosely(text)))];
  const counts = (form: string, piece: string) =>
    piece.includes(form) ||
    (piece.includes('.') && form.startsWith(piece)) ||
    (form.includes('?') && form.includes(piece, form.indexOf('?')));
  return pieces.length > 1 || formsOf(address).some((form) => pieces.some((piece) => counts(form, piece)));
}
