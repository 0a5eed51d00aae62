// Dates and times in a short line, and whether they changed by the mere passing of time.

const UNITS = [
  's|m|h|d|secs?|mins?|hrs?|(?:second|minute|hour|day|week|month|year)s?',
  'Sekunden?|Minuten?|Stunden?|Tag(?:en)?|Wochen?|Monat(?:en)?|Jahr(?:en)?',
  '(?:seconde|heure|jour|semaine|an)s?|mois',
  '(?:segundo|minuto|hora|d[ií]a|semana|a[ñn]o)s?|m[eê]s(?:es)?',
].join('|');
const AGES = [
  String.raw`\b(?:\d{1,4}|an?) ?(?:${UNITS}) ago\b|\b(?:just now|yesterday)\b`,
  String.raw`\b(?:vor|il y a|hace|há) (?:\d{1,4}|eine[mr]|une?|un?a|um) (?:${UNITS})(?!\p{L})`,
  String.raw`(?<![\d月])\d{1,4} ?(?:秒|分钟?|小时|時間|天|日)前(?!\p{L})`,
];
const AGE = new RegExp(AGES.join('|'), 'giu');
/** An age is a label. In a sentence, or among more words than this, it is a period that someone chose. */
const AGE_LABEL_BYTES = 60;

const TIME_OF_DAY = /(?<![\d:])(\d\d?):(\d\d)(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\b)?/gi;
const MONTHS = String.raw`\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b`;
const DAYS = String.raw`\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b`;
const DATE_NAMES = new RegExp(String.raw`${MONTHS}|${DAYS}|\b[ap]m\b`, 'gi');
const DATES = [
  String.raw`\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}`,
  String.raw`\b\d\d?(?:\.|st|nd|rd|th)? (?:\p{L}{3,10}\.?,? \d{4}|${MONTHS})`,
  String.raw`${MONTHS} \d\d?(?:st|nd|rd|th)?\b(?:,? \d{4})?`,
];
const DATE = new RegExp(DATES.join('|'), 'giu');

const REVISED = /updat|modifi|revis|effective|\bstand\b|aktualis|mise à jour|actualiz|aggiorna|atualiz/i;

const MINUTE = 60e6;
/** A clock may not say which half of the day it means. */
const DIAL_MINUTES = 12 * 60;
const SLACK_MINUTES = 2;

interface Reading {
  readonly text: string;
  /** When it was first seen. */
  readonly time: number;
}

/** One line in two versions. */
export type Readings = readonly [before: Reading, after: Reading];

export const withoutAges = (text: string): string => text.replace(AGE, '#');
export const withoutDateNames = (text: string): string => text.replace(DATE_NAMES, '#');
const withoutTimes = (text: string): string => text.replace(TIME_OF_DAY, '#');
const withoutMoments = (text: string): string => withoutDateNames(withoutTimes(text).replace(DATE, '#'));

const agree = ([before, after]: Readings, masked: (text: string) => string): boolean =>
  masked(before.text) === masked(after.text);

export const hasDate = (text: string): boolean => text.search(DATE) >= 0;

export const isRevisionDate = (text: string): boolean => REVISED.test(text) && hasDate(text);

export const hasOtherDate = ([before, after]: Readings): boolean =>
  `${before.text.match(DATE)}` !== `${after.text.match(DATE)}`;

/** The time zones, in quarters of an hour, in which a line shows the time of its visit. */
function zonesOf({ text, time }: Reading): number[] {
  return Array.from(text.matchAll(TIME_OF_DAY)).flatMap(([, hour, minute]) => {
    const ahead = Number(hour) * 60 + Number(minute) - (Math.floor(time / MINUTE) % DIAL_MINUTES) + DIAL_MINUTES;
    const quarters = Math.round(ahead / 15);
    return Math.abs(ahead - 15 * quarters) <= SLACK_MINUTES ? [quarters % (DIAL_MINUTES / 15)] : [];
  });
}

/** Whether each has the year and the day of its visit, in some time zone. */
export function isToday(readings: Readings): boolean {
  return readings.every(({ text, time }) => {
    const numbers = new Set(text.match(/\d+/g)?.map(Number));
    const dates = [-12, 0, 14].map((hours) => new Date(time / 1000 + hours * 3600e3));
    return dates.some((date) => numbers.has(date.getUTCFullYear()) && numbers.has(date.getUTCDate()));
  });
}

/** Whether they differ only in showing the times of their own visits, in one time zone. */
export function isClock(readings: Readings): boolean {
  const zones = zonesOf(readings[0]);
  if (!zonesOf(readings[1]).some((zone) => zones.includes(zone))) return false;
  return agree(readings, withoutTimes) || (agree(readings, withoutMoments) && isToday(readings));
}

/** Whether they differ only in a moment with odd seconds. A deadline that a person sets ends in 00 or 59. */
export const isTimestamp = (readings: Readings): boolean =>
  readings.some(({ text }) => /\d:\d\d:(?!00|59)\d\d/.test(text)) && agree(readings, withoutMoments);

export function isAge(readings: Readings): boolean {
  const label = withoutAges(readings[1].text);
  return agree(readings, withoutAges) && Buffer.byteLength(label) <= AGE_LABEL_BYTES && !/[.。!?]$/.test(label);
}
