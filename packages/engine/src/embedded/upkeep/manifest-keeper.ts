import { ioFailure, type WebtableError } from '../../errors.ts';
import { storesOf } from '../../schema/catalog.ts';
import { fileName, MANIFEST, NotReplaced } from '../disk/directory.ts';
import { type Manifest, writeManifest, writeManifestCopy } from '../disk/manifest.ts';
import type { Tablet } from '../tablet.ts';

/** Changes the manifest, one edit at a time, and deletes the files that an edit leaves behind. */
export class ManifestKeeper {
  /** Set once it is unknown which manifest is on disk. Nothing more may be written until the database is reopened. */
  failure: WebtableError | undefined;
  readonly #tablet: Tablet;
  #nextFile: number;
  #last: Promise<unknown> = Promise.resolve();

  constructor(tablet: Tablet) {
    this.#tablet = tablet;
    this.#nextFile = tablet.manifest.nextFile;
  }

  newFileNumber(): number {
    return this.#nextFile++;
  }

  /** `edit` gets the manifest as it is when its turn comes. */
  async update(edit: (manifest: Manifest) => Partial<Manifest>): Promise<void> {
    const saved = this.#last.then(() => this.#apply(edit));
    this.#last = saved.catch(() => {});
    // The next edit does not wait for this. Deleting large files can take seconds, and writers wait for flushes.
    for (const name of await saved) await this.#tablet.directory.discard(name);
  }

  /** Returns the names of the files that are no longer needed. */
  async #apply(edit: (manifest: Manifest) => Partial<Manifest>): Promise<string[]> {
    if (this.failure) throw this.failure;
    const { directory, clock, manifest: before } = this.#tablet;
    const edited = {
      ...before,
      clock: clock.now(),
      ...edit(before),
      generation: before.generation + 1,
      nextFile: this.#nextFile,
    };
    // A store may have been dropped while its file was being written.
    const stores = new Set(storesOf(edited.catalog).map((store) => store.id));
    const after = { ...edited, files: edited.files.filter((file) => stores.has(file.store)) };
    try {
      await writeManifest(directory, after);
      this.#tablet.install(after);
      if (!(await writeManifestCopy(directory, after))) return [];
    } catch (error) {
      if (error instanceof NotReplaced) {
        // The old manifest stands, so only this edit fails.
        for (const file of edited.files)
          if (!before.files.includes(file)) await directory.discard(fileName('cells', file.number));
        throw error;
      }
      this.failure = ioFailure(
        `save ${directory.pathOf(MANIFEST)}, so writes are refused until the database is reopened`,
        error,
      );
      throw this.failure;
    }
    const kept = new Set(after.files);
    const dropped = [...new Set([...before.files, ...edited.files])].filter((file) => !kept.has(file));
    const names = dropped.map(({ number }) => fileName('cells', number));
    for (let log = before.log; log < after.log; log++) names.push(fileName('log', log));
    return names;
  }
}
