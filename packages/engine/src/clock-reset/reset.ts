// Brings a database back from a time that has not come yet. The caller keeps writes out meanwhile.
//
// The held time goes back last, so after a crash at any point a new write still shows. Until then a moved cell looks old,
// so the rules' ages stay pinned to the new time, and what they had dropped is compacted away first.
import type { Backend } from '../backend.ts';
import type { Clock } from '../clock.ts';
import type { Catalog, StoredFamily, StoredTable } from '../schema/catalog.ts';
import { intendedRule } from '../schema/declare.ts';
import { countsAge, pinned, type Rule } from '../schema/retention.ts';
import { finishAlterations } from '../writes/schema-changes.ts';
import { familiesOf, Plan, planTableOf } from './plan.ts';

const ages = (family: StoredFamily): boolean => countsAge(intendedRule(family));

const isAffected = (family: StoredFamily, plan: StoredTable): boolean =>
  ages(family) || Boolean(plan.clockReset?.stores?.includes(family.id));

/** An index's entries know when their cells expire, and its function may read timestamps, so it is rebuilt. */
function withRules(catalog: Catalog, plan: StoredTable, rules: (keep: Rule) => Partial<StoredFamily>): StoredTable[] {
  return catalog.tables.map((table) => {
    const affected = table.families.filter((family) => isAffected(family, plan));
    return {
      ...table,
      families: table.families.map((family) =>
        ages(family) ? { ...family, ...rules(intendedRule(family) as Rule) } : family,
      ),
      indexes: table.indexes.map((index) =>
        affected.some(({ name }) => index.families.includes(name)) ? { ...index, built: false } : index,
      ),
    };
  });
}

async function moveCells(backend: Backend, plan: StoredTable): Promise<number> {
  if (!plan.clockReset?.stores) return 0;
  const { time } = plan.clockReset;
  const ruled = familiesOf(backend.catalog()).filter((family) => family.keep && isAffected(family, plan));
  await backend.compact(
    ruled.map(({ id }) => id),
    { quick: true },
  );
  const catalog = backend.catalog();
  const tables = withRules(catalog, plan, (keep) => ({ keep: pinned(keep, time), pending: { keep } }));
  await backend.saveCatalog({ nextId: catalog.nextId, tables });
  return new Plan(backend, plan).carryOut();
}

/** Moves the cells from after `time` to just before it, sets the held time to it, and resolves to how many were moved. */
export async function resetClock(backend: Backend, clock: Clock, time: number): Promise<number> {
  await backend.flush();
  await backend.sharing?.refreshClock();
  const unfinished = planTableOf(backend.catalog());
  if (!unfinished) await finishAlterations(backend);
  if (!unfinished && clock.now() <= Math.max(time, clock.read())) return 0;
  let cells = unfinished ? await moveCells(backend, unfinished) : 0;
  // An unfinished plan is not enough, since it lacks whatever was written after it.
  const plan = await Plan.make(backend, time, clock.now());
  cells += await moveCells(backend, plan);
  await backend.setClock(time);
  const catalog = backend.catalog();
  const tables = withRules(catalog, plan, (keep) => ({ keep, pending: undefined }));
  await backend.saveCatalog({ nextId: catalog.nextId, tables: tables.filter(({ id }) => id !== plan.id) });
  return cells;
}

export const hasClockReset = (catalog: Catalog): boolean => planTableOf(catalog) !== undefined;

/** Completes a reset that is under way, as one may be after a crash. It goes back no further than was asked. */
export async function finishClockReset(backend: Backend, clock: Clock): Promise<void> {
  const reset = planTableOf(backend.catalog())?.clockReset;
  if (reset) await resetClock(backend, clock, Math.max(reset.time, clock.read()));
}
