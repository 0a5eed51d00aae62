const KIB = 1024;
const MIB = 1024 * KIB;

export const warcLimits = Object.freeze({
  /** The default for one body, both as archived and once decoded. */
  bodyBytes: 100_000_000,
  /** A record's own header, and the HTTP header within it, each. */
  headerBytes: 256 * KIB,
  /** One entry of a HAR, as JSON. It is held whole, so a larger one ends the reading of its file. */
  harEntryBytes: 150_000_000,
  /** How far past its stated length a record may run and still be read. */
  overrunBytes: KIB,
  /** How often one import goes over the waiting revisits, since one may refer to another. */
  revisitPasses: 4,
  /** How many problems a summary describes. All are counted. */
  problems: 100,
  /** How many of one page's bodies an export remembers, to write revisits of. */
  bodiesPerPage: 10_000,
  /** Up to here, a record is packed on the main thread. */
  smallBytes: 32 * KIB,
  /** Up to here, one is unpacked there, which takes a few milliseconds at most. */
  unpackedInline: { packedBytes: 128 * KIB, bytes: MIB },
  /** Nearly every HTTP header ends within this. */
  usualHeaderBytes: 8 * KIB,
  /** How much is read or written at once. */
  chunkBytes: MIB / 4,
});
