/** A URL with its numbers and tokens made alike. */
export const shapeOf = (text: string): string => text.replace(/[a-z\d]+/gi, (word) => (/\d/.test(word) ? '0' : word));
