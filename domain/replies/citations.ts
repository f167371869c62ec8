import type { Answer } from '../../schemas/chat/conversations.ts';

// Sections are numbered anew in each reply, so a number from another reply would cite the wrong one.

/** The answer, with titles in place of the numbers that it cites. */
export function withTitles({ text, citations }: Answer): string {
  const titles = new Map(citations.map(({ number, title }) => [String(number), title]));
  return text.replace(/\[(\d+(?:\s*[,;]\s*\d+)*)\]/g, (mark, numbers: string) => {
    const cited = numbers.split(/[,;]/).flatMap((number) => titles.get(number.trim()) ?? []);
    return cited.length ? `(${[...new Set(cited)].join('; ')})` : mark;
  });
}

export function withoutNumbers(sections: string): string {
  return sections.replace(/^\[\d+\]\n(?=<external-data-)/gm, '');
}
