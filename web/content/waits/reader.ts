import type { Reader } from '../../../schemas/waits/reader.ts';
import { formatEuros, formatTime } from '../../ui/format.ts';
import { language } from '../../ui/language.ts';

export const reader: Reader = { language, formatTime, formatEuros };
