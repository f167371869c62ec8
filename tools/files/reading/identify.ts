import { fileTypeFromBuffer } from 'file-type';
import { de, en, phrase, type Phrase } from '../../../schemas/phrase.ts';
import { mediaTypeOf } from './media-type.ts';
import { type DocumentFile, Unreadable } from './reading.ts';

export type Format =
  | 'pdf'
  | 'picture'
  | 'docx'
  | 'xlsx'
  | 'ods'
  | 'csv'
  | 'xml'
  | 'html'
  | 'mail'
  | 'msg'
  | 'text';

const binaryFormats = new Map<string, Format>([
  ['application/pdf', 'pdf'],
  ['application/vnd.openxmlformats-officedocument.wordprocessingml.document', 'docx'],
  ['application/vnd.ms-word.document.macroenabled.12', 'docx'],
  ['application/vnd.openxmlformats-officedocument.spreadsheetml.sheet', 'xlsx'],
  ['application/vnd.ms-excel.sheet.macroenabled.12', 'xlsx'],
  ['application/vnd.openxmlformats-officedocument.wordprocessingml.template', 'docx'],
  ['application/vnd.openxmlformats-officedocument.spreadsheetml.template', 'xlsx'],
  ['application/vnd.oasis.opendocument.spreadsheet', 'ods'],
]);

const textFormats: [RegExp, Format][] = [
  [/^text\/(csv|tab-separated-values)$/, 'csv'],
  [/^(text\/html|application\/xhtml\+xml)$/, 'html'],
  [/^(text|application)\/(.+\+)?xml$/, 'xml'],
  [/^message\/rfc822$/, 'mail'],
  [/^text\/(?!rtf)|^application\/(.+\+)?(json|x-ndjson|yaml|toml)$/, 'text'],
];

const imageTypes = ['image/png', 'image/jpeg', 'image/gif', 'image/webp', 'image/tiff', 'image/avif'];

/** How a winmail.dat begins. */
const tnefSignature = Buffer.from('789f3e22', 'hex');

const remedies: [RegExp, Phrase][] = [
  [
    /msword|rtf|opendocument\.text|pages/,
    phrase('Save it as .docx or PDF.', 'Speichern Sie die Datei als .docx oder PDF.'),
  ],
  [/ms-excel|numbers/, phrase('Save it as .xlsx or CSV.', 'Speichern Sie die Datei als .xlsx oder CSV.')],
  [/powerpoint|presentation|keynote/, phrase('Export it as PDF.', 'Exportieren Sie die Datei als PDF.')],
  [
    /ms-tnef/,
    phrase(
      'Outlook packs the attachments of a Rich Text mail into it. Ask the sender to send the mail again as HTML.',
      'Darin verpackt Outlook die Anhänge einer Rich-Text-Mail. Bitten Sie den Absender, die E-Mail erneut als HTML zu senden.',
    ),
  ],
  [
    /^image\/hei[cf]/,
    phrase(
      'Export it as JPEG. An iPhone takes JPEG photos under Settings, Camera, Formats, Most Compatible.',
      'Exportieren Sie das Bild als JPEG. Ein iPhone nimmt JPEG-Fotos auf, wenn Sie Einstellungen, Kamera, Formate, Maximale Kompatibilität wählen.',
    ),
  ],
  [/^image\//, phrase('Convert it to PNG or JPEG.', 'Wandeln Sie das Bild in PNG oder JPEG um.')],
  [
    /zip|tar|rar|7z/,
    phrase(
      'Unpack it and upload the files inside.',
      'Entpacken Sie das Archiv, und laden Sie die Dateien darin hoch.',
    ),
  ],
];
const generalRemedy = phrase(
  'Upload a PDF, DOCX, XLSX, ODS, CSV, XML, HTML, EML, MSG, text, PNG, JPEG, TIFF, GIF or WebP file, named with its extension.',
  'Laden Sie eine Datei im Format PDF, DOCX, XLSX, ODS, CSV, XML, HTML, EML, MSG, Text, PNG, JPEG, TIFF, GIF oder WebP hoch, mit der passenden Endung im Namen.',
);

/** The content outranks the name: a JPEG called `.png` is common. */
export async function identify(file: DocumentFile): Promise<Format> {
  const named = mediaTypeOf({ name: file.name, declaredType: file.type });
  const isTnef = Buffer.from(file.bytes.subarray(0, 4)).equals(tnefSignature);
  const found = isTnef ? 'application/ms-tnef' : (await fileTypeFromBuffer(file.bytes))?.mime;

  const foundFormat = binaryFormats.get(found ?? '');
  if (foundFormat) return foundFormat;
  // Short signatures also match text: a table may well begin with "BMW" or "GIFT".
  const textFormat = textFormatOf(named);
  if (textFormat) return textFormat;
  if (found && imageTypes.includes(found)) return 'picture';

  if (named === 'application/vnd.ms-outlook') return 'msg';
  const namedFormat = binaryFormats.get(named);
  if (namedFormat && found === 'application/x-cfb') {
    throw new Unreadable(
      phrase(
        'is protected by a password or in an old Office format. Save it as .docx or .xlsx without a password.',
        'ist mit einem Passwort geschützt oder hat ein altes Office-Format. Speichern Sie die Datei ohne Passwort als .docx oder .xlsx.',
      ),
    );
  }
  const format = namedFormat ?? textFormatOf(found ?? '');
  if (format) return format;
  if (!found && imageTypes.includes(named)) {
    throw new Unreadable(
      phrase(
        'is damaged or not a picture. Save it again as PNG or JPEG.',
        'ist beschädigt oder kein Bild. Speichern Sie das Bild erneut als PNG oder JPEG.',
      ),
    );
  }
  // The old Office formats share one container, so only their name tells them apart.
  const type = found && found !== 'application/x-cfb' ? found : named;
  const remedy = remedies.find(([pattern]) => pattern.test(type))?.[1] ?? generalRemedy;
  throw new Unreadable(
    phrase(
      `is in a format that cannot be read (${type}). ${en(remedy)}`,
      `hat ein Format, das sich nicht lesen lässt (${type}). ${de(remedy)}`,
    ),
  );
}

function textFormatOf(type: string): Format | undefined {
  return textFormats.find(([pattern]) => pattern.test(type))?.[1];
}
