import { type Attributes, NO_ATTRIBUTES } from './elements.ts';

/** The attributes of `<html>` and `<body>`. A later tag of either name adds those that its element lacks. */
export class Roots {
  html = NO_ATTRIBUTES;
  body = NO_ATTRIBUTES;
  /** Set if an element gained some after it had been opened. */
  isOutdated = false;

  add(name: 'html' | 'body', attributes: Attributes, isLate: boolean): void {
    const gained = Object.entries(attributes).filter(
      ([key, value]) => value !== undefined && this[name][key] === undefined,
    );
    if (gained.length === 0) return;
    this[name] = { ...this[name], ...Object.fromEntries(gained) };
    this.isOutdated ||= isLate;
  }
}
