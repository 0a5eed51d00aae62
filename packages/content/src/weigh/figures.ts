// What the numbers in a short line are: a price, a clock, an age, or something that merely counts.
import { limits } from './limits.ts';

const MONEY =
  /\p{Sc}\s?\d|[\d–-]\s?\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|SEK|NOK|DKK|PLN|CZK|INR|BRL|kr|zł|Kč)(?!\p{L})|[円元원]/u;
const PRICE_WORDS =
  /price|cost|fee\b|fare\b|rate\b|amount|total|stock|preis|prix|tarif|precio|prezzo|preço|prijs|cena|цена/i;

const REVISED = /updat|modifi|revis|effective|\bstand\b|aktualis|mise à jour|actualiz|aggiorna|atualiz/i;

const COPYRIGHT = /(?:©|copyright)\D{0,40}\d{4}|\(c\) \d{4}|\d{4}\D{0,40}©/i;

const AGE =
  /\b(?:\d+|an?) ?\p{L}{1,9} ago\b|\bjust now\b|\b(?:vor|il y a|hace|há) (?:\d+|eine[mr]|une?|una?) \p{L}+|\d+ \p{L}+ (?:fa|geleden|sedan|temu|назад)(?!\p{L})|\d+ ?(?:秒|分钟?|小时|時間|天|日)前/giu;
const TIME_OF_DAY = /(?<![\d:])\d\d?:(\d\d)(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\b)?/gi;
const MONTHS = String.raw`\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b`;
const DATE_NAMES = new RegExp(
  String.raw`${MONTHS}|\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|[ap]m)\b`,
  'gi',
);
const DATE = new RegExp(
  String.raw`\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\b\d\d?(?:\.|st|nd|rd|th)? (?:\p{L}{3,10}\.?,? \d{4}|${MONTHS})|${MONTHS} \d\d?\b(?:st|nd|rd|th)?(?:,? \d{4})?`,
  'giu',
);
/** A UUID, a number, or a token that has a digit in it. */
const FIGURE =
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<![a-z\d])(?=[a-z]*\d)[a-z\d]+(?:[.,:/-][a-z]*\d[a-z\d]*)*/gi;

const MINUTE = 60e6;

export const isShort = (text: string): boolean => text.length <= limits.shortLineChars;

export const isCopyright = (text: string): boolean =>
  COPYRIGHT.test(text.slice(0, limits.shortLineChars)) && text.length <= 2 * limits.shortLineChars;

export const isRevisionDate = (text: string): boolean => REVISED.test(text) && text.search(DATE) >= 0;

export const hasPrice = (text: string): boolean => isShort(text) && /\d/.test(text) && MONEY.test(text);

/** Whether a line is, or names, something that people follow for its number. */
export const isAboutPrice = (text: string): boolean => MONEY.test(text) || PRICE_WORDS.test(text);

const withoutAges = (text: string): string => text.replace(AGE, '#');

/** The line with its figures and dates masked, so that two readings of one counter or clock are equal. */
export function shapeOf(text: string): string {
  return isShort(text) && /\d|ago|now/.test(text)
    ? withoutAges(text).replace(FIGURE, '#').replace(DATE_NAMES, '#')
    : text;
}

export const figuresIn = (text: string): string[] => text.match(FIGURE) ?? [];

/** Whether a line shows the time of a visit, in any time zone. Zones differ by whole quarters of an hour. */
function showsTime(text: string, time: number): boolean {
  const minute = Math.floor(time / MINUTE) % 60;
  return Array.from(text.matchAll(TIME_OF_DAY), ([, shown]) => (minute - Number(shown) + 61) % 30).some(
    (late) => late <= 2,
  );
}

/** Whether a line has the year and the day of a visit, in any time zone. */
function showsDate(text: string, time: number): boolean {
  const numbers = new Set(text.match(/\d+/g)?.map(Number));
  return [-12, 0, 14].some((hours) => {
    const date = new Date(time / 1000 + hours * 3600e3);
    return numbers.has(date.getUTCFullYear()) && numbers.has(date.getUTCDate());
  });
}

const withoutTimes = (text: string): string => text.replace(TIME_OF_DAY, '#');
const withoutDates = (text: string): string => text.replace(DATE, '#').replace(DATE_NAMES, '#');
const withoutMoments = (text: string): string => withoutDates(withoutTimes(text));

/** Two readings of one line, and when each was first seen. */
export type Readings = readonly [before: Reading, after: Reading];
interface Reading {
  readonly text: string;
  readonly time: number;
}

const agree = ([before, after]: Readings, masked: (text: string) => string): boolean =>
  masked(before.text) === masked(after.text);

/** Whether they differ only in showing the times of their own visits. */
export function isClock(readings: Readings): boolean {
  if (!readings.every(({ text, time }) => showsTime(text, time))) return false;
  return agree(readings, withoutTimes) || (agree(readings, withoutMoments) && isToday(readings));
}

/** Whether they differ only in a moment that is given to the second, which no person writes. */
export const isTimestamp = (readings: Readings): boolean =>
  readings.every(({ text }) => /\d\d:\d\d:\d\d/.test(text)) && agree(readings, withoutMoments);

export const isAge = (readings: Readings): boolean => agree(readings, withoutAges);

export const isToday = (readings: Readings): boolean => readings.every(({ text, time }) => showsDate(text, time));

export const hasOtherDate = ([before, after]: Readings): boolean =>
  `${before.text.match(DATE)}` !== `${after.text.match(DATE)}`;
