/** Reads heap snapshots. Runs in a child process, since one takes ten times its size in memory. */
import { PagehandError } from '../../base/errors.ts';
import { suggest } from '../../base/suggest.ts';
import { serveJob } from '../shared/child-process.ts';
import { type Census, censusOf, compare, matching, retentionsOf, summarize } from './classes.ts';
import { HeapGraph, readSnapshot } from './graph.ts';
import type { HeapJob, HeapTasks } from './jobs.ts';
import { analyseLeaks } from './leak-analysis.ts';

const read = async (file: string): Promise<HeapGraph> => new HeapGraph(await readSnapshot(file));

/** Lets go of the graph before the next is read. */
async function count(file: string): Promise<Census> {
  const { totals, objects, bytes } = censusOf(await read(file));
  return { totals, objects, bytes };
}

const tasks: HeapTasks = {
  summary: async (file, most) => summarize(await read(file), most),
  diff: async (before, after, most) => compare(await count(before), await count(after), most),
  async why(file, what, most) {
    const graph = await read(file);
    const objects = matching(graph, what);
    if (objects.length === 0) {
      const near = suggest(what, censusOf(graph).totals.keys(), 5).map((name) => JSON.stringify(name));
      const next = near.length > 0 ? `the nearest classes are ${near.join(', ')}` : 'heap summary lists the classes';
      throw new PagehandError('not-found', `the page keeps no object or string like ${JSON.stringify(what)}`, next);
    }
    const all = retentionsOf(graph, objects);
    const retentions = all.slice(0, most).map((each) => ({ ...each, path: each.path() }));
    return { count: objects.length, ways: all.length, retentions };
  },
  leak: async (file, marks, grownBytes) => analyseLeaks(await read(file), marks, grownBytes),
};

serveJob<HeapJob>(({ task, args }) => (tasks[task] as (...args: unknown[]) => Promise<unknown>)(...args));
