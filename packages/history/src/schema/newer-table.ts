import { type Database, type Schema, type Table, WebtableError } from '@webtable/engine';

/**
 * A table that the first release did not have. Opening a database to write creates it. A reader may find it missing until
 * then, and looks again each time that it asks.
 */
export class NewerTable<const S extends Schema> {
  readonly #db: Database;
  readonly #name: string;
  readonly #schema: S;
  #table: Table<S> | undefined;

  private constructor(db: Database, name: string, schema: S) {
    this.#db = db;
    this.#name = name;
    this.#schema = schema;
  }

  static async open<const S extends Schema>(db: Database, name: string, schema: S): Promise<NewerTable<S>> {
    const table = new NewerTable(db, name, schema);
    await table.find();
    return table;
  }

  /** For reading. Undefined means the same as an empty table. */
  async find(): Promise<Table<S> | undefined> {
    try {
      this.#table ??= await this.#db.table(this.#name, this.#schema);
    } catch (error) {
      if (!(error instanceof WebtableError && error.code === 'NOT_FOUND')) throw error;
    }
    return this.#table;
  }

  /** For writing. Throws `READ_ONLY` if the table is missing. */
  get table(): Table<S> {
    if (!this.#table)
      throw new WebtableError('READ_ONLY', `The database is read-only, and has no table ${this.#name}.`);
    return this.#table;
  }
}
