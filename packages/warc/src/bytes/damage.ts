/** Why a file cannot be read any further. The message follows the file's name and the place. */
export class Damage extends Error {}

export const CUT_OFF = 'the file is cut off';
export const WRONG_LENGTH = 'a record does not end where it says that it does';

/** The cause of a failure to read, in words. Throws the error again if the fault is not the file's. */
export function damageIn(error: unknown): string {
  if (error instanceof Damage) return error.message;
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT') return 'there is no such file';
  if (code === 'EISDIR') return 'it is a folder; name the files in it';
  if (String(code).startsWith('Z_')) return `its compressed data is damaged (${message})`;
  if (syscall) return `it could not be read (${message})`;
  throw error;
}
