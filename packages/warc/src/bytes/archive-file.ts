import { ByteReader } from './byte-reader.ts';
import { GZIP_START, type GzipMember, gunzipMembers } from './gzip-members.ts';

const [LF, CR] = [0x0a, 0x0d];

/** The bytes of one WARC, ARC or HAR file, with the name that messages call it by. */
export interface ArchiveStream {
  readonly name: string;
  readonly chunks: AsyncIterable<Buffer>;
}

/** The bytes of one archive, plain or gzipped, and the place in it that a message should name. */
export class ArchiveFile {
  /** Unpacked, once `open` has resolved. */
  input: ByteReader;
  /** The place of the record that is being read, if one is. */
  current: string | undefined;
  #member: GzipMember | undefined;

  constructor(input: ByteReader) {
    this.input = input;
  }

  async open(): Promise<void> {
    if (await this.input.startsWith(GZIP_START))
      this.input = new ByteReader(gunzipMembers(this.input, (member) => (this.#member = member)));
    if (await this.input.startsWith('\xef\xbb\xbf')) await this.input.skip(3);
  }

  /** Where the current record starts, or between records where reading has got to. */
  get place(): string {
    if (this.current) return this.current;
    const { position } = this.input;
    const { offset, unpacked } = this.#member ?? { offset: position, unpacked: position };
    return position > unpacked ? `byte ${position} once unpacked` : `byte ${offset}`;
  }

  /** Takes the line ends and padding that lie between records, and resolves to whether anything follows. */
  skipGap(): Promise<boolean> {
    return this.input.skipWhile((byte) => byte === CR || byte === LF || byte === 0);
  }
}
