/** What the daemon asks of the process that reads heap snapshots, and what comes back. */
import type { CodePlace } from '../debugger/script-files.ts';

/** One object on a retaining path, with the reference that leads to it. */
export interface PathStep {
  /** A property, or a closure's variable. Absent for an item of a collection and for the browser's own references. */
  key?: string;
  isVariable?: true;
  name: string;
  kind: 'object' | 'function' | 'string';
  /** Where a function is written. */
  place?: CodePlace;
}

export interface ClassTotal {
  name: string;
  count: number;
  bytes: number;
}

export interface Summary {
  objects: number;
  bytes: number;
  detachedNodes: number;
  classes: (ClassTotal & { retained: number })[];
}

export interface Difference {
  objects: number;
  bytes: number;
  classes: ClassTotal[];
}

/** Objects that are kept in the same way. */
export interface Retention {
  count: number;
  retained: number;
  /** Of the largest. */
  id: number;
  path: PathStep[];
}

export interface Growth {
  bytes: number;
  nodes: number;
  listeners: number;
}

export interface LeakCause extends Growth {
  kind: 'listener' | 'timer' | 'observer' | 'detached nodes' | 'attached nodes' | 'objects';
  path: PathStep[];
  /** From the kept object on to the most of what it holds. */
  holds: PathStep[];
  /** The functions that were running when the kept object was made, innermost first. */
  madeIn: CodePlace[];
}

export interface LeakAnalysis {
  heapBytes: number;
  causes: LeakCause[];
}

export interface HeapTasks {
  summary(file: string, most: number): Promise<Summary>;
  diff(before: string, after: string, most: number): Promise<Difference>;
  why(file: string, what: string, most: number): Promise<{ count: number; ways: number; retentions: Retention[] }>;
  /** `marks` are the last object ids before the first round and after each. `grownBytes` is the whole heap's growth a round. */
  leak(file: string, marks: number[], grownBytes: number): Promise<LeakAnalysis>;
}

export interface HeapJob {
  job: { task: keyof HeapTasks; args: unknown[] };
  result: unknown;
}
