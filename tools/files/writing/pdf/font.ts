import { createRequire } from 'node:module';
import { openSync, type Font } from 'fontkit';
import { phrase } from '../../../../schemas/phrase.ts';
import { Unreadable } from '../../reading/reading.ts';

const { resolve } = createRequire(import.meta.url);
const pathOf = (folder: string, family: string, face = '400Regular') =>
  resolve(`@expo-google-fonts/${folder}/${face}/${family}_${face}.ttf`);
const oneFace = (path: string) => ({ normal: path, bold: path, italics: path, bolditalics: path });

/** A character is set in the first font that has it. */
export const fontFiles = {
  // Arimo has the measures of Arial. Its four faces have the same Latin, Greek and Cyrillic letters.
  letters: {
    normal: pathOf('arimo', 'Arimo'),
    bold: pathOf('arimo', 'Arimo', '700Bold'),
    italics: pathOf('arimo', 'Arimo', '400Regular_Italic'),
    bolditalics: pathOf('arimo', 'Arimo', '700Bold_Italic'),
  },
  symbols: oneFace(pathOf('noto-sans-symbols-2', 'NotoSansSymbols2')),
  emoji: oneFace(pathOf('noto-emoji', 'NotoEmoji')),
};

const boldFaces = Object.entries(fontFiles).map(([font, { bold }]) => ({
  font,
  face: openSync(bold) as Font,
}));

/** A character that no font has is refused, since it would leave a gap in a name. */
function fontFor(character: string): { font: string; face: Font } {
  const code = (character === '\n' ? ' ' : character).codePointAt(0) ?? 0;
  const found = boldFaces.find(({ face }) => face.hasGlyphForCodePoint(code));
  if (found) return found;
  const number = code.toString(16).toUpperCase().padStart(4, '0');
  throw new Unreadable(
    phrase(
      `cannot show ${JSON.stringify(character)} (U+${number}). Its fonts have Latin, Greek and Cyrillic letters, symbols and emoji.`,
      `kann das Zeichen „${JSON.stringify(character).slice(1, -1)}“ (U+${number}) nicht darstellen. Die Schriften enthalten lateinische, griechische und kyrillische Buchstaben, Symbole und Emojis.`,
    ),
  );
}

/** The text as it is set, in pieces of one font each. */
export function printable(text: string): { text: string; font: string }[] {
  const visible = text
    .normalize()
    .replaceAll('\t', '    ')
    .replace(/\r\n?|[\v\f\u0085\u2028\u2029]/g, '\n')
    // An emoji's skin tone and a keycap's frame would be printed as boxes of their own.
    .replace(/\p{Default_Ignorable_Code_Point}|\p{Emoji_Modifier}|\u20E3/gu, '')
    // Breaking one long word takes the library quadratic time, so a space without width is put into it.
    .replace(/[^ \n]{100}/gu, '$&\u200B');
  const pieces: { text: string; font: string }[] = [];
  for (const character of visible) {
    const { font } = fontFor(character);
    const last = pieces.at(-1);
    if (last?.font === font) last.text += character;
    else pieces.push({ text: character, font });
  }
  return pieces;
}

/** In points at a font size of 1. It measures the bold face, so that the text fits in any face. */
export function widthOf(text: string): number {
  let width = 0;
  for (const character of text) {
    const { face } = fontFor(character);
    width += face.glyphForCodePoint(character.codePointAt(0) ?? 0).advanceWidth / face.unitsPerEm;
  }
  return width;
}
